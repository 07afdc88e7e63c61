(* A coercion cannot forget that a function returns a local value. *)
let pair n = exclave_ stack_ (n, n)

let forged = (pair :> int -> int * int) (* REJECT local *)
