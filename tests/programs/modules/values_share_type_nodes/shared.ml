(* Each pair of values has one type variable or one row, which the first of the pair introduces. *)
let (first as second) = fun x -> x
let (tag as same_tag) = function `A -> 1 | `B n -> n
