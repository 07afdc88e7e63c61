(* The argument of a polymorphic variant is a value. *)
let tag (x : float#) = `Weight x (* REJECT layout *)
