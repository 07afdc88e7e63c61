(* `compare` builds this area with -g. *)
open Timing

let rec descend depth = if depth = 0 then raise Exit else 1 + Sys.opaque_identity descend (depth - 1)

let () =
  Printexc.record_backtrace true;
  each "raised" (fun _ -> try descend 5 with Exit -> 0);
  each "protect" (fun _ -> try Fun.protect ~finally:ignore (fun () -> descend 2) with Exit -> 0);
  each "callstack" (fun _ -> Printexc.get_callstack 2)
