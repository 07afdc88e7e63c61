(* Only a single field can stand for its record. *)
type t = { a : int; b : int } [@@unboxed] (* REJECT unboxed *)
