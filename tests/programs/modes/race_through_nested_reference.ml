(* What is read from a shared reference is shared. *)
let run (outer : int ref ref) =
  Toy.fork_join2 (fun () -> incr !outer) (fun () -> ()) (* REJECT shared *)
