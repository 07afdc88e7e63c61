(* A kind on a variable restricts its instances. *)
let bits : ('a : immediate). 'a -> 'a = fun x -> x
let text = bits "no" (* REJECT kind *)
