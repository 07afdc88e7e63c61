(* stack_ is honoured across a call that the optimiser cannot see into, unless --alloc=heap. *)
(* --infer=no => heap 0, region 24 *)
(* --alloc=heap => heap 24, region 0 *)
(* --explain-alloc => says region: a block of 24 bytes: it is written with stack_ *)
let add = Sys.opaque_identity (fun ((a, b) @ local) -> a + b)

let () =
  let total = ref 0 in
  for i = 1 to int_of_string Sys.argv.(1) do
    total := add (stack_ (i, !total))
  done;
  print_int !total
