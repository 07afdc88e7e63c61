(* Once decided, a layout holds for functions defined from this one as well. *)
let pass x = x
let relay x = pass x
let weight = pass #1.0
let count = relay 1 (* REJECT layout *)
