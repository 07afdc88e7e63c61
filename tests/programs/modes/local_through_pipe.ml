(* A pipe is an application, and in tail position a tail call. *)
let first (pair : (int * int) @ local) = fst pair + 0

let run n =
  let pair = stack_ (n, n) in
  pair |> first (* REJECT nontail *)
