(* A package may hide any state. *)
module type Task = sig val run : unit -> unit end

let start (task : (module Task)) =
  Toy.spawn (fun () -> let module T = (val task) in T.run ()) (* REJECT portable *)
