(* A function given to List.map must return a global value. *)
let pairs = List.map (fun n -> exclave_ stack_ (n, n)) [ 1; 2 ] (* REJECT local *)
