(* Two applications would share a type that may differ between them. *)
module type S = sig type t end
let current = ref (module Int : S)
module Read (_ : sig end) = (val !current) (* REJECT applicative *)
