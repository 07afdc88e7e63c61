(* Everything that only reads text is written here, and Bytes borrows it. *)

type t = string

external length : (string[@local_opt]) -> int = "%string_length"
external get : (string[@local_opt]) -> int -> char = "%string_safe_get"
external unsafe_get : (string[@local_opt]) -> int -> char = "%string_unsafe_get"
external unsafe_sub : string @ local -> int -> int -> string = "oxrt_string_sub"
external make : int -> char -> string = "oxrt_string_make"
external concat : string @ local -> string list @ local -> string = "oxrt_string_concat"
external escaped : string -> string = "oxrt_string_escaped"
external create : int -> bytes = "caml_create_bytes"
external store : bytes -> int -> char -> unit = "%bytes_unsafe_set"
external freeze : bytes -> string = "%bytes_to_string"
external of_bytes : bytes @ local shared -> string = "oxrt_string_copy"
external to_bytes : string @ local -> bytes = "oxrt_string_copy"
external unsafe_blit : string @ local -> int -> bytes @ local -> int -> int -> unit
  = "caml_blit_string" [@@noalloc]
external bytes_length : bytes @ local -> int = "%bytes_length"

(* These two give -1 if the character does not occur from, or up to, the index. *)
external search : string @ local -> int -> char -> int = "oxrt_string_search" [@@noalloc]
external search_back : string @ local -> int -> char -> int = "oxrt_string_search_back" [@@noalloc]

external occurs_at : string @ local -> int -> string @ local -> bool = "oxrt_string_occurs_at"
  [@@noalloc]

let empty = ""
let cat = ( ^ )
let[@inline] equal (a : string) b = a = b
let[@inline] compare (a : string) b = compare a b
let seeded_hash = Internal.seeded_hash
let hash = Internal.hash

let[@inline] init count f =
  let bytes = create count in
  for index = 0 to count - 1 do
    store bytes index (f index)
  done;
  freeze bytes

let sub text start count =
  Internal.check_range "String.sub / Bytes.sub" start count (length text);
  unsafe_sub text start count

let blit text start target target_start count =
  Internal.check_range "String.blit / Bytes.blit_string" start count (length text);
  Internal.check_range "String.blit / Bytes.blit_string" target_start count (bytes_length target);
  unsafe_blit text start target target_start count

(* Iteration *)

let iteri f text =
  for index = 0 to length text - 1 do
    f index (unsafe_get text index)
  done

let iter f text = iteri (fun _ c -> f c) text [@nontail]
let mapi f text = init (length text) (fun index -> f index (unsafe_get text index)) [@nontail]
let map f text = init (length text) (fun index -> f (unsafe_get text index)) [@nontail]

let rec fold_from index f acc text =
  if index = length text then acc else fold_from (index + 1) f (f acc (unsafe_get text index)) text

let rec fold_before index f text acc =
  if index = 0 then acc else fold_before (index - 1) f text (f (unsafe_get text (index - 1)) acc)

let fold_left f acc text = fold_from 0 f acc text
let fold_right f text acc = fold_before (length text) f text acc

let rec skip_while test text index =
  if index < length text && test (unsafe_get text index) then skip_while test text (index + 1)
  else index

let for_all test text = skip_while test text 0 = length text
let exists test text = not (for_all (fun c -> not (test c)) text)
let to_seq text = Seq.init (length text) (fun index -> unsafe_get text index)
let to_seqi text = Seq.init (length text) (fun index -> (index, unsafe_get text index))

let of_seq characters =
  let bytes = ref (create 64) in
  let add count c =
    if count = bytes_length !bytes then begin
      let larger = create (2 * count) in
      unsafe_blit (freeze !bytes) 0 larger 0 count;
      bytes := larger
    end;
    store !bytes count c;
    count + 1
  in
  let count = Seq.fold_left add 0 characters in
  unsafe_sub (freeze !bytes) 0 count

(* Transforming *)

let uppercase_ascii text = map Char.uppercase_ascii text
let lowercase_ascii text = map Char.lowercase_ascii text

let map_first f text =
  let bytes = to_bytes text in
  if length text > 0 then store bytes 0 (f (unsafe_get text 0));
  freeze bytes

let capitalize_ascii text = map_first Char.uppercase_ascii text
let uncapitalize_ascii text = map_first Char.lowercase_ascii text
let is_blank = function ' ' | '\t' | '\n' | '\012' | '\r' -> true | _ -> false

let trim text =
  let start = skip_while is_blank text 0 and stop = ref (length text) in
  while !stop > start && is_blank (unsafe_get text (!stop - 1)) do
    decr stop
  done;
  if !stop - start = length text then text else unsafe_sub text start (!stop - start)

let rec split_before stop separator text pieces =
  let start = search_back text (stop - 1) separator + 1 in
  let pieces = unsafe_sub text start (stop - start) :: pieces in
  if start = 0 then pieces else split_before (start - 1) separator text pieces

let split_on_char separator text = split_before (length text) separator text []

(* Searching *)

let starts_with ~prefix text = length prefix <= length text && occurs_at text 0 prefix

let ends_with ~suffix text =
  length suffix <= length text && occurs_at text (length text - length suffix) suffix

let[@inline] forward caller text start c =
  if start < 0 || start > length text then invalid_arg caller else search text start c

let[@inline] backward caller text last c =
  if last < -1 || last >= length text then invalid_arg caller else search_back text last c

let[@inline] found index = if index < 0 then raise Not_found else index
let[@inline] found_opt index = if index < 0 then None else Some index
let index text c = found (search text 0 c)
let index_opt text c = found_opt (search text 0 c)
let contains text c = search text 0 c >= 0
let rindex text c = found (search_back text (length text - 1) c)
let rindex_opt text c = found_opt (search_back text (length text - 1) c)
let index_from text start c = found (forward "String.index_from / Bytes.index_from" text start c)
let rindex_from text last c = found (backward "String.rindex_from / Bytes.rindex_from" text last c)

let index_from_opt text start c =
  found_opt (forward "String.index_from_opt / Bytes.index_from_opt" text start c)

let rindex_from_opt text last c =
  found_opt (backward "String.rindex_from_opt / Bytes.rindex_from_opt" text last c)

let contains_from text start c =
  forward "String.contains_from / Bytes.contains_from" text start c >= 0

let rcontains_from text last c =
  Internal.check_range "String.rcontains_from / Bytes.rcontains_from" last 1 (length text);
  search_back text last c >= 0

(* Binary integers. The machine is little-endian. *)

external get_uint8 : string @ local -> int -> int = "%string_safe_get"
external get_uint16_le : string @ local -> int -> int = "%caml_string_get16"
external get_int32_le : string @ local -> int -> int32 = "%caml_string_get32"
external get_int64_le : string @ local -> int -> int64 = "%caml_string_get64"
external swap16 : int -> int = "%bswap16"
external swap32 : int32 -> int32 = "%bswap_int32"
external swap64 : int64 -> int64 = "%bswap_int64"

let[@inline] signed sign_bit number = (number lxor sign_bit) - sign_bit
let[@inline] get_int8 text index = signed 0x80 (get_uint8 text index)
let[@inline] get_uint16_be text index = swap16 (get_uint16_le text index)
let[@inline] get_int16_le text index = signed 0x8000 (get_uint16_le text index)
let[@inline] get_int16_be text index = signed 0x8000 (get_uint16_be text index)
let[@inline] get_int32_be text index = swap32 (get_int32_le text index)
let[@inline] get_int64_be text index = swap64 (get_int64_le text index)
let get_uint16_ne = get_uint16_le
let get_int16_ne = get_int16_le
let get_int32_ne = get_int32_le
let get_int64_ne = get_int64_le

(* Unicode. A malformed sequence consumes its longest valid start, and at least one byte. *)

let[@inline] decoded size code = Uchar.utf_decode size (Uchar.unsafe_of_int code)

(* The next byte must lie between [low] and [high]. *)
let rec continue_utf_8 text start used size code low high =
  if used = size then decoded size code
  else
    let byte = if start + used < length text then get_uint8 text (start + used) else 0 in
    if byte < low || byte > high then Uchar.utf_decode_invalid used
    else continue_utf_8 text start (used + 1) size ((code lsl 6) lor (byte land 0x3F)) 0x80 0xBF

(* The second byte's range excludes overlong forms, surrogates and codes past U+10FFFF. *)
let get_utf_8_uchar text start =
  let first = get_uint8 text start in
  if first < 0x80 then decoded 1 first
  else if first < 0xC2 || first > 0xF4 then Uchar.utf_decode_invalid 1
  else
    let size = if first < 0xE0 then 2 else if first < 0xF0 then 3 else 4 in
    let low = match first with 0xE0 -> 0xA0 | 0xF0 -> 0x90 | _ -> 0x80 in
    let high = match first with 0xED -> 0x9F | 0xF4 -> 0x8F | _ -> 0xBF in
    continue_utf_8 text start 1 size (first land (0x7F lsr size)) low high

let get_utf_16 get_unit text start =
  Internal.check_range "index out of bounds" start 1 (length text);
  let available = length text - start in
  if available < 2 then Uchar.utf_decode_invalid 1
  else
    let first = get_unit text start in
    if first land 0xF800 <> 0xD800 then decoded 2 first
    else if first >= 0xDC00 then Uchar.utf_decode_invalid 2
    else if available < 4 then Uchar.utf_decode_invalid available
    else
      let second = get_unit text (start + 2) in
      if second land 0xFC00 <> 0xDC00 then Uchar.utf_decode_invalid 2
      else decoded 4 (0x10000 + ((first land 0x3FF) lsl 10) + (second land 0x3FF))

let get_utf_16be_uchar text start = get_utf_16 get_uint16_be text start
let get_utf_16le_uchar text start = get_utf_16 get_uint16_le text start

let rec valid_from start decode text =
  start >= length text
  ||
  let next = decode text start in
  Uchar.utf_decode_is_valid next && valid_from (start + Uchar.utf_decode_length next) decode text

let is_valid_utf_8 text =
  let decode text start =
    if unsafe_get text start < '\x80' then decoded 1 0 else get_utf_8_uchar text start
  in
  valid_from 0 decode text

let is_valid_utf_16be text = valid_from 0 get_utf_16be_uchar text
let is_valid_utf_16le text = valid_from 0 get_utf_16le_uchar text
