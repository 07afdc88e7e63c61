(* After exclave_, a closure over an earlier local value is gone too. *)
let make n =
  let cell = stack_ (ref n) in
  let read () = !cell in
  exclave_ stack_ (Some read) (* REJECT exclave *)
