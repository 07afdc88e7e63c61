(** MD5 and BLAKE2b checksums. *)

@@ portable

module type S = Internal_digest_intf.S

module BLAKE128 : S
module BLAKE256 : S
module BLAKE512 : S
module MD5 : S

(** The functions outside any submodule use MD5. *)

type t = string

val compare : t -> t @ local -> int
val equal : t -> t @ local -> bool
val string : string -> t
val bytes : bytes -> t
val substring : string -> int -> int -> t
val subbytes : bytes -> int -> int -> t
val channel : in_channel -> int -> t
val file : string @ local -> t
val output : out_channel -> t @ local -> unit
val input : in_channel -> t
val to_hex : t -> string
val of_hex : string -> t
val from_hex : string -> t
