(* An atomic is only as safe to share as its contents. *)
let run (box : int ref Atomic.t) =
  Toy.spawn (fun () -> incr (Atomic.get box)) (* REJECT contended *)
