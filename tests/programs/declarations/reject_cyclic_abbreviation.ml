(* An abbreviation cannot contain itself. *)
type t = u list (* REJECT cyclic *)
and u = t option
