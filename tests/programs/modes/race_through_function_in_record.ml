(* A record is as portable as the functions in it. *)
type counter = { tick : unit -> unit }

let count = ref 0
let counter = { tick = (fun () -> incr count) }
let () = Toy.spawn (fun () -> counter.tick ()) (* REJECT portable *)
