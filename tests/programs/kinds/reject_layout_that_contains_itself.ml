(* A layout cannot be a product with itself in it. *)
let pass x = x
let double x = pass #(pass x, 1) (* REJECT layout *)
