(* An open variant hides a variable, which must be a parameter. *)
type t = [> `A ] (* REJECT unbound *)
