(* An implementation of a private row must have the tags that it requires. *)
module M : sig type t = private [> `A ] end = struct type t = [ `B ] end (* REJECT mismatch *)
