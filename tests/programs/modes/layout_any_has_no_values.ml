(* Nothing can be passed whose layout is unknown. *)
let pass : ('a : any). 'a -> 'a = fun value -> value (* REJECT layout *)
