(* A record of floats is stored flat, which a signature with an abstract field type would hide. *)
module M : sig type f type t = { x : f } end = struct type f = float type t = { x : f } end (* REJECT representation *)
