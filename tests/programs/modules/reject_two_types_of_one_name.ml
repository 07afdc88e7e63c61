(* Only an included type can be shadowed. *)
type t = int
type t = string (* REJECT multiple *)
