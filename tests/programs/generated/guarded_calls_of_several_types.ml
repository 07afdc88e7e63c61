(* Calls directly inside a try share one stub, whatever registers their values travel in. *)
let[@inline never] count x = if x > 1.0 then 1 else 2
let[@inline never] halve n = float_of_int n /. 2.0

let () =
  print_int (try count (Sys.opaque_identity 3.0) with Exit -> 0);
  print_float (try halve (Sys.opaque_identity 5) +. 1.0 with Exit -> 0.0);
  print_newline ()
