(* The restriction on arrays holds for inferred types too. *)
let cells = Array.make 3 (This 1.0) (* REJECT kind *)
