(* An application that omits an argument holds the others. *)
let measure ~scale ~(pair : (int * int) @ local) = scale * fst pair
let kept = ref (fun ~scale -> scale + 0)

let leak n =
  let pair = stack_ (n, n) in
  kept := measure ~pair (* REJECT escape *)
