type t = bytes

external length : (bytes[@local_opt]) @ contended -> int = "%bytes_length"
external get : (bytes[@local_opt]) @ shared -> int -> char = "%bytes_safe_get"
external set : (bytes[@local_opt]) -> int -> char -> unit = "%bytes_safe_set"
external unsafe_get : (bytes[@local_opt]) @ shared -> int -> char = "%bytes_unsafe_get"
external unsafe_set : (bytes[@local_opt]) -> int -> char -> unit = "%bytes_unsafe_set"
external create : int -> bytes = "caml_create_bytes"
external unsafe_to_string : (bytes[@local_opt]) @ shared -> (string[@local_opt])
  = "%bytes_to_string"
external unsafe_of_string : (string[@local_opt]) -> (bytes[@local_opt]) = "%bytes_of_string"
external concat : bytes @ local shared -> bytes list @ local shared -> bytes = "oxrt_string_concat"
external unsafe_fill : bytes @ local -> int -> int -> char -> unit = "caml_fill_bytes" [@@noalloc]
external unsafe_blit : bytes @ local shared -> int -> bytes @ local -> int -> int -> unit
  = "caml_blit_bytes" [@@noalloc]
external unsafe_blit_string : string @ local -> int -> bytes @ local -> int -> int -> unit
  = "caml_blit_string" [@@noalloc]

(* A brief look at bytes as a string, and the way back for a string that nobody else holds. *)
external text : (bytes[@local_opt]) @ shared -> (string[@local_opt]) = "%bytes_to_string"
external fresh : string -> bytes = "%bytes_of_string"
external fresh_list : string list -> bytes list = "%identity"

let empty = fresh ""
let of_string = String.to_bytes
let to_string = String.of_bytes
let blit_string = String.blit
let make count c = fresh (String.make count c)
let init count f = fresh (String.init count f)
let copy bytes = fresh (to_string bytes)
let sub_string bytes start count = String.sub (text bytes) start count [@nontail]
let sub bytes start count = fresh (sub_string bytes start count)
let cat a b = fresh (text a ^ text b)

let fill bytes start count c =
  Internal.check_range "String.fill / Bytes.fill" start count (length bytes);
  unsafe_fill bytes start count c

let blit source start target target_start count =
  Internal.check_range "Bytes.blit" start count (length source);
  Internal.check_range "Bytes.blit" target_start count (length target);
  unsafe_blit source start target target_start count

let checked_sum a b =
  let sum = a + b in
  if (a lxor sum) land (b lxor sum) < 0 then invalid_arg "Bytes.extend" else sum

let extend bytes left right =
  let result = create (checked_sum (checked_sum (length bytes) left) right) in
  let start = max 0 (-left) and target_start = max 0 left in
  let count = min (length bytes - start) (length result - target_start) in
  if count > 0 then blit bytes start result target_start count;
  result

let equal a b = text a = text b
let compare a b = compare (text a) (text b)
let starts_with ~prefix bytes = String.starts_with ~prefix:(text prefix) (text bytes) [@nontail]
let ends_with ~suffix bytes = String.ends_with ~suffix:(text suffix) (text bytes) [@nontail]
let fold_left f acc bytes = String.fold_left f acc (text bytes) [@nontail]
let fold_right f bytes acc = String.fold_right f (text bytes) acc [@nontail]
let split_on_char separator bytes = fresh_list (String.split_on_char separator (text bytes))
let trim bytes = fresh (String.trim (to_string bytes))
let unsafe_escape bytes = fresh (String.escaped (text bytes))
let escaped bytes = unsafe_escape (copy bytes)
let to_seq bytes = Seq.init (length bytes) (fun index -> unsafe_get bytes index)
let to_seqi bytes = Seq.mapi (fun index c -> (index, c)) (to_seq bytes)
let of_seq characters = fresh (String.of_seq characters)
let map f bytes = fresh (String.map f (text bytes))
let mapi f bytes = fresh (String.mapi f (text bytes))
let uppercase_ascii bytes = fresh (String.uppercase_ascii (text bytes))
let lowercase_ascii bytes = fresh (String.lowercase_ascii (text bytes))
let capitalize_ascii bytes = fresh (String.capitalize_ascii (text bytes))
let uncapitalize_ascii bytes = fresh (String.uncapitalize_ascii (text bytes))
let iter f bytes = String.iter f (text bytes) [@nontail]
let iteri f bytes = String.iteri f (text bytes) [@nontail]
let for_all f bytes = String.for_all f (text bytes) [@nontail]
let exists f bytes = String.exists f (text bytes) [@nontail]
let index bytes c = String.index (text bytes) c [@nontail]
let index_opt bytes c = String.index_opt (text bytes) c [@nontail]
let rindex bytes c = String.rindex (text bytes) c [@nontail]
let rindex_opt bytes c = String.rindex_opt (text bytes) c [@nontail]
let contains bytes c = String.contains (text bytes) c [@nontail]
let index_from bytes index c = String.index_from (text bytes) index c [@nontail]
let index_from_opt bytes index c = String.index_from_opt (text bytes) index c [@nontail]
let rindex_from bytes index c = String.rindex_from (text bytes) index c [@nontail]
let rindex_from_opt bytes index c = String.rindex_from_opt (text bytes) index c [@nontail]
let contains_from bytes index c = String.contains_from (text bytes) index c [@nontail]
let rcontains_from bytes index c = String.rcontains_from (text bytes) index c [@nontail]

(* Binary integers. The machine is little-endian. *)

external set_uint16_le : bytes @ local -> int -> int -> unit = "%caml_bytes_set16"
external set_int32_le : bytes @ local -> int -> int32 -> unit = "%caml_bytes_set32"
external set_int64_le : bytes @ local -> int -> int64 -> unit = "%caml_bytes_set64"
external swap16 : int -> int = "%bswap16"
external swap32 : int32 -> int32 = "%bswap_int32"
external swap64 : int64 -> int64 = "%bswap_int64"

let[@inline] get_uint8 bytes index = String.get_uint8 (text bytes) index [@nontail]
let[@inline] get_int8 bytes index = String.get_int8 (text bytes) index [@nontail]
let[@inline] get_uint16_le bytes index = String.get_uint16_le (text bytes) index [@nontail]
let[@inline] get_uint16_be bytes index = String.get_uint16_be (text bytes) index [@nontail]
let[@inline] get_int16_le bytes index = String.get_int16_le (text bytes) index [@nontail]
let[@inline] get_int16_be bytes index = String.get_int16_be (text bytes) index [@nontail]
let[@inline] get_int32_le bytes index = String.get_int32_le (text bytes) index [@nontail]
let[@inline] get_int32_be bytes index = String.get_int32_be (text bytes) index [@nontail]
let[@inline] get_int64_le bytes index = String.get_int64_le (text bytes) index [@nontail]
let[@inline] get_int64_be bytes index = String.get_int64_be (text bytes) index [@nontail]
let[@inline] set_uint8 bytes index n = set bytes index (Char.unsafe_chr (n land 0xFF))
let[@inline] set_uint16_be bytes index n = set_uint16_le bytes index (swap16 n)
let[@inline] set_int32_be bytes index n = set_int32_le bytes index (swap32 n)
let[@inline] set_int64_be bytes index n = set_int64_le bytes index (swap64 n)
let set_int8 = set_uint8
let set_int16_le = set_uint16_le
let set_int16_be = set_uint16_be
let get_uint16_ne = get_uint16_le
let get_int16_ne = get_int16_le
let get_int32_ne = get_int32_le
let get_int64_ne = get_int64_le
let set_uint16_ne = set_uint16_le
let set_int16_ne = set_int16_le
let set_int32_ne = set_int32_le
let set_int64_ne = set_int64_le

(* Unicode. An encoder returns the number of bytes written, which is 0 if they do not fit. *)

let get_utf_8_uchar bytes index = String.get_utf_8_uchar (text bytes) index [@nontail]
let get_utf_16be_uchar bytes index = String.get_utf_16be_uchar (text bytes) index [@nontail]
let get_utf_16le_uchar bytes index = String.get_utf_16le_uchar (text bytes) index [@nontail]
let is_valid_utf_8 bytes = String.is_valid_utf_8 (text bytes) [@nontail]
let is_valid_utf_16be bytes = String.is_valid_utf_16be (text bytes) [@nontail]
let is_valid_utf_16le bytes = String.is_valid_utf_16le (text bytes) [@nontail]

let fits bytes start size =
  Internal.check_range "index out of bounds" start 1 (length bytes);
  size <= length bytes - start

let set_utf_8_uchar bytes start character =
  let code = Uchar.to_int character and size = Uchar.utf_8_byte_length character in
  if not (fits bytes start size) then 0
  else begin
    let marker = if size = 1 then 0 else 0xF00 lsr size in
    set_uint8 bytes start (marker lor (code lsr (6 * (size - 1))));
    for offset = 1 to size - 1 do
      set_uint8 bytes (start + offset) (0x80 lor ((code lsr (6 * (size - 1 - offset))) land 0x3F))
    done;
    size
  end

let set_utf_16 set_unit bytes start character =
  let code = Uchar.to_int character and size = Uchar.utf_16_byte_length character in
  if not (fits bytes start size) then 0
  else begin
    if size = 2 then set_unit bytes start code
    else begin
      set_unit bytes start (0xD800 + ((code - 0x10000) lsr 10));
      set_unit bytes (start + 2) (0xDC00 + (code land 0x3FF))
    end;
    size
  end

let set_utf_16be_uchar bytes start character = set_utf_16 set_uint16_be bytes start character
let set_utf_16le_uchar bytes start character = set_utf_16 set_uint16_le bytes start character
