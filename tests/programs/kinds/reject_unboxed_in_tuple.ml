(* The components of an ordinary tuple are values. *)
let pair (x : float#) = (x, 1) (* REJECT layout *)
