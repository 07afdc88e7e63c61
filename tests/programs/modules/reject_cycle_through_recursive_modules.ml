(* An abbreviation cannot reach itself by way of another module. *)
module rec A : sig type t = B.t list end = struct type t = B.t list end (* REJECT cyclic *)
and B : sig type t = A.t option end = struct type t = A.t option end
