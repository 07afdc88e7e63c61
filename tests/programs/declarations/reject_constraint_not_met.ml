(* A type argument must meet the constraints of the declaration. *)
type 'a t = 'b constraint 'a = 'b list
type u = int t (* REJECT instance *)
