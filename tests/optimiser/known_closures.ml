(* Closures of a few known functions are matched on, so floats pass through them unboxed. *)
(* => heap 0, region 0 *)
(* --skip-pass=defunctionalise => heap 16, region 0 *)
(* --explain-alloc => says closures.ml:5:\d+: heap: a closure of 16 bytes *)
let[@inline never] filters gain = [| (fun x -> gain *. x); (fun x -> x +. gain); sqrt |]

let () =
  let chain = filters (float (Array.length Sys.argv)) and signal = ref 1.0 in
  for turn = 1 to int_of_string Sys.argv.(1) do
    signal := chain.(turn mod 3) !signal
  done;
  print_float !signal
