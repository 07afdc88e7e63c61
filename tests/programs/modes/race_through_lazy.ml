(* Forcing a lazy value writes to it. *)
let run (answer : int lazy_t) =
  Toy.fork_join2 (fun () -> Lazy.force answer) (fun () -> 0) (* REJECT shared|shareable *)
