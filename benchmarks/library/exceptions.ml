open Timing

exception Found of int

let[@inline never] fail_on_odd n = if n land 1 = 1 then raise (Found n) else n
let[@inline never] rec descend depth = if depth = 0 then raise Exit else 1 + descend (depth - 1)
let rec guard depth = if depth = 0 then 0 else try 1 + Sys.opaque_identity guard (depth - 1) with Exit -> 0
let unknown = Sys.opaque_identity fail_on_odd

let () =
  each "not_raised" (fun n -> try fail_on_odd (2 * n) with Found n -> n);
  each "raised" (fun n -> try fail_on_odd n with Found n -> n);
  each "through_closure" (fun n -> try unknown n with Found n -> n);
  each "from_c" (fun _ -> int_of_string_opt (Sys.opaque_identity "x"));
  each "protect" (fun n -> Fun.protect ~finally:ignore (fun () -> unknown (2 * n)));
  on Fun.id "deep" (fun depth -> try descend depth with Exit -> 0);
  on Fun.id "nested_handlers" guard
