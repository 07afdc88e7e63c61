(* A repeated definition must list the same constructors in the same order. *)
type t = A | B
type u = t = B | A (* REJECT match *)
