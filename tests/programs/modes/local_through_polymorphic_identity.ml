(* Type variables do not make a function polymorphic in modes. *)
let pass (value @ local) = value

let leak n =
  let pair = stack_ (n, n) in
  let same = pass pair in
  same (* REJECT escape *)
