(* A constraint may refine a type but not replace its definition. *)
module type S = sig type t = int end
module type T = S with type t = string (* REJECT constraint *)
