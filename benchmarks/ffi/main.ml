let seconds_per_call count calls =
  let start = Sys.time () in
  ignore (Sys.opaque_identity (calls count));
  (Sys.time () -. start) /. float_of_int count

(* The lab asks for these in a run of their own. *)
let report count path =
  let boxed = seconds_per_call count Crossings.boxed_calls in
  let unboxed = seconds_per_call count Crossings.unboxed_calls in
  let callback = seconds_per_call count Crossings.callbacks in
  let out = open_out path in
  Printf.fprintf out "boxed call\t%g\tseconds\n" boxed;
  Printf.fprintf out "unboxed call\t%g\tseconds\n" unboxed;
  Printf.fprintf out "callback\t%g\tseconds\n" callback;
  close_out out

let () =
  let count = int_of_string Sys.argv.(1) in
  let boxed, unboxed, folded = Crossings.run count in
  Printf.printf "boxed %.17g, unboxed %.17g, callbacks %d\n" boxed unboxed folded;
  Option.iter (report count) (Sys.getenv_opt "OXLAB_FIGURES")
