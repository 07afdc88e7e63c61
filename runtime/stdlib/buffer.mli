(** Text that grows at its end. *)

@@ portable

type t : mutable_data

val create : int -> t

(* Reading *)

val contents : t @ local shared -> string
val to_bytes : t @ local shared -> bytes
val sub : t @ local shared -> int -> int -> string
val blit : t @ local shared -> int -> bytes @ local -> int -> int -> unit
val nth : t @ local shared -> int -> char
val length : t @ local shared -> int
val clear : t @ local -> unit
val reset : t -> unit
val output_buffer : out_channel -> t @ local -> unit
val truncate : t @ local -> int -> unit

(* Adding *)

val add_char : t @ local -> char -> unit
val add_utf_8_uchar : t @ local -> Uchar.t -> unit
val add_utf_16le_uchar : t @ local -> Uchar.t -> unit
val add_utf_16be_uchar : t @ local -> Uchar.t -> unit
val add_string : t @ local -> string @ local -> unit
val add_bytes : t @ local -> bytes @ local shared -> unit
val add_substring : t @ local -> string @ local -> int -> int -> unit
val add_subbytes : t @ local -> bytes @ local shared -> int -> int -> unit
val add_substitute : t @ local -> (string -> string) @ local -> string -> unit
val add_buffer : t @ local -> t @ local -> unit
val add_channel : t @ local -> in_channel -> int -> unit

(* Sequences *)

val to_seq : t -> char Seq.t
val to_seqi : t -> (int * char) Seq.t
val add_seq : t @ local -> char Seq.t -> unit
val of_seq : char Seq.t -> t

(* Binary integers *)

val add_uint8 : t @ local -> int -> unit
val add_int8 : t @ local -> int -> unit
val add_uint16_ne : t @ local -> int -> unit
val add_uint16_be : t @ local -> int -> unit
val add_uint16_le : t @ local -> int -> unit
val add_int16_ne : t @ local -> int -> unit
val add_int16_be : t @ local -> int -> unit
val add_int16_le : t @ local -> int -> unit
val add_int32_ne : t @ local -> int32 -> unit
val add_int32_be : t @ local -> int32 -> unit
val add_int32_le : t @ local -> int32 -> unit
val add_int64_ne : t @ local -> int64 -> unit
val add_int64_be : t @ local -> int64 -> unit
val add_int64_le : t @ local -> int64 -> unit
