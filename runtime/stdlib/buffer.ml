(* Each write checks against the very block that it goes to, so that threads racing on a buffer
   garble its text but never memory. *)

type t = { mutable storage : bytes; mutable used : int; initial : bytes }

external words : bytes @ local contended -> int = "%obj_size"

(* Storage fills its last word, so its length follows from its header alone. *)
let allocate size = Bytes.create (size lor 7)
let[@inline] capacity storage = (8 * words storage) - 1

let create size =
  let storage = allocate (max 1 (min size Internal.max_string_length)) in
  { storage; used = 0; initial = storage }

let length buffer = buffer.used
let clear buffer = buffer.used <- 0

let reset buffer =
  buffer.used <- 0;
  buffer.storage <- buffer.initial

let truncate buffer size =
  Internal.check_range "Buffer.truncate" 0 size buffer.used;
  buffer.used <- size

(* Reading *)

let contents buffer = Bytes.sub_string buffer.storage 0 buffer.used
let to_bytes buffer = Bytes.sub buffer.storage 0 buffer.used
let output_buffer channel buffer = output channel buffer.storage 0 buffer.used

let sub buffer start count =
  Internal.check_range "Buffer.sub" start count buffer.used;
  Bytes.sub_string buffer.storage start count

let nth buffer index =
  Internal.check_range "Buffer.nth" index 1 buffer.used;
  Bytes.get buffer.storage index

let blit buffer start target target_start count =
  Internal.check_range "Buffer.blit" start count buffer.used;
  Internal.check_range "Buffer.blit" target_start count (Bytes.length target);
  Bytes.blit buffer.storage start target target_start count

let rec seq_from index buffer () =
  if index >= buffer.used then Seq.Nil
  else Seq.Cons ((index, Bytes.get buffer.storage index), seq_from (index + 1) buffer)

let to_seqi buffer = seq_from 0 buffer
let to_seq buffer = Seq.map snd (to_seqi buffer)

(* Adding *)

let[@inline never] grow buffer needed =
  if needed > Internal.max_string_length then failwith "Buffer.add: cannot grow buffer";
  let old = buffer.storage in
  let larger = allocate (max needed (2 * capacity old)) in
  Bytes.unsafe_blit old 0 larger 0 (min buffer.used (capacity old));
  buffer.storage <- larger;
  larger

let[@inline] storage_for buffer needed =
  let storage = buffer.storage in
  if needed <= capacity storage then storage else grow buffer needed

let[@inline] add_char buffer c =
  let used = buffer.used in
  Bytes.unsafe_set (storage_for buffer (used + 1)) used c;
  buffer.used <- used + 1

external get_word : string @ local -> int -> int64 = "%caml_string_get64u"
external set_word : bytes @ local -> int -> int64 -> unit = "%caml_bytes_set64u"

let[@inline] copy_word text start storage used offset =
  set_word storage (used + offset) (get_word text (start + offset))

(* Up to 32 bytes are copied as words, which may overlap, and may end in the string's padding. *)
let[@inline never] add_range buffer text start count =
  let used = buffer.used in
  let storage = storage_for buffer (used + count) in
  if count > 32 || used + 8 > capacity storage then String.unsafe_blit text start storage used count
  else if count < 8 then begin
    let from = min start (String.length text land lnot 7) in
    set_word storage used (Int64.shift_right_logical (get_word text from) (8 * (start - from)))
  end
  else begin
    copy_word text start storage used 0;
    copy_word text start storage used (count - 8);
    if count > 16 then begin
      copy_word text start storage used 8;
      copy_word text start storage used (count - 16)
    end
  end;
  buffer.used <- used + count

(* A string is padded to whole words, so a short one is copied as its first and its last. *)
let add_string buffer text =
  let used = buffer.used and storage = buffer.storage and count = String.length text in
  if count < 16 && used + 16 <= capacity storage then begin
    let last = count land 8 in
    set_word storage used (get_word text 0);
    set_word storage (used + last) (get_word text last);
    buffer.used <- used + count
  end
  else add_range buffer text 0 count

let add_bytes buffer bytes = add_string buffer (Bytes.unsafe_to_string bytes) [@nontail]

let add_substring buffer text start count =
  Internal.check_range "Buffer.add_substring" start count (String.length text);
  add_range buffer text start count

let add_subbytes buffer bytes start count =
  Internal.check_range "Buffer.add_subbytes" start count (Bytes.length bytes);
  add_range buffer (Bytes.unsafe_to_string bytes) start count [@nontail]

let add_buffer buffer other = add_subbytes buffer other.storage 0 other.used
let add_seq buffer characters = Seq.iter (fun c -> add_char buffer c) characters [@nontail]

let of_seq characters =
  let buffer = create 32 in
  add_seq buffer characters;
  buffer

let rec add_channel buffer channel count =
  Internal.check_range "Buffer.add_channel" 0 count Internal.max_string_length;
  if count > 0 then begin
    let used = buffer.used in
    let got = input channel (storage_for buffer (used + count)) used count in
    if got = 0 then raise End_of_file;
    buffer.used <- used + got;
    add_channel buffer channel (count - got)
  end

let[@inline] add_encoded size set buffer datum =
  let used = buffer.used in
  ignore (set (storage_for buffer (used + size)) used datum);
  buffer.used <- used + size

let add_utf_8_uchar buffer c =
  add_encoded (Uchar.utf_8_byte_length c) Bytes.set_utf_8_uchar buffer c

let add_utf_16be_uchar buffer c =
  add_encoded (Uchar.utf_16_byte_length c) Bytes.set_utf_16be_uchar buffer c

let add_utf_16le_uchar buffer c =
  add_encoded (Uchar.utf_16_byte_length c) Bytes.set_utf_16le_uchar buffer c

let add_int8 buffer n = add_encoded 1 Bytes.set_int8 buffer n
let add_int16_le buffer n = add_encoded 2 Bytes.set_int16_le buffer n
let add_int16_be buffer n = add_encoded 2 Bytes.set_int16_be buffer n
let add_int32_le buffer n = add_encoded 4 Bytes.set_int32_le buffer n
let add_int32_be buffer n = add_encoded 4 Bytes.set_int32_be buffer n
let add_int64_le buffer n = add_encoded 8 Bytes.set_int64_le buffer n
let add_int64_be buffer n = add_encoded 8 Bytes.set_int64_be buffer n
let add_uint8 = add_int8
let add_uint16_le = add_int16_le
let add_uint16_be = add_int16_be
let add_uint16_ne = add_int16_le
let add_int16_ne = add_int16_le
let add_int32_ne = add_int32_le
let add_int64_ne = add_int64_le

(* Substitution of $name, $(name) and ${name} *)

let rec closing_bracket opening closing text index depth =
  if index = String.length text then None
  else if text.[index] = closing && depth = 0 then Some index
  else
    let change = if text.[index] = opening then 1 else if text.[index] = closing then -1 else 0 in
    closing_bracket opening closing text (index + 1) (depth + change)

let rec name_end text index =
  match if index < String.length text then text.[index] else ' ' with
  | 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '_' -> name_end text (index + 1)
  | _ -> index

(* The variable that follows a dollar sign, and the index after it. *)
let variable_at text start =
  let bracketed opening closing =
    match closing_bracket opening closing text (start + 1) 0 with
    | Some stop -> Some (String.sub text (start + 1) (stop - start - 1), stop + 1)
    | None -> None
  in
  match if start < String.length text then text.[start] else ' ' with
  | '(' -> bracketed '(' ')'
  | '{' -> bracketed '{' '}'
  | _ ->
      let stop = name_end text start in
      if stop = start then None else Some (String.sub text start (stop - start), stop)

let add_substitute buffer expand text =
  let index = ref 0 in
  while !index < String.length text do
    let c = text.[!index] in
    incr index;
    match if c = '$' then variable_at text !index else None with
    | Some (name, next) ->
        add_string buffer (expand name);
        index := next
    | None when c = '\\' && !index < String.length text && text.[!index] = '$' ->
        add_char buffer '$';
        incr index
    | None -> add_char buffer c
  done
