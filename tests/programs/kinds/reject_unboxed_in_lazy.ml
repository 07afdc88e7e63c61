(* A lazy value holds a value. *)
let later = lazy #1.0 (* REJECT layout *)
