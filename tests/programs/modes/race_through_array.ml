(* Branches may read an array, but not write it. *)
let run (cells : int array) =
  Toy.fork_join2
    (fun () -> cells.(0))
    (fun () -> cells.(1) <- 0) (* REJECT shared *)
