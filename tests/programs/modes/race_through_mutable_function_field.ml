(* A mutable field may later hold a nonportable function. *)
type hook = { mutable run : unit -> unit }

let hook = { run = (fun () -> ()) }
let _ = Toy.fork_join2 (fun () -> hook.run ()) (fun () -> ()) (* REJECT shareable *)
