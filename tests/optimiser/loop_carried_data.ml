(* What lives from one turn to the next stays on the heap, where old versions can be freed. *)
(* => heap 48, region 0 *)
(* --explain-alloc => says \A.*heap: a block of 24 bytes: .*\n.*removed: a mutable block of 16 *)
let rec bump = function [] -> [] | head :: rest -> (head + 1) :: bump rest

let () =
  let state = ref [ 1; 2 ] in
  for _ = 1 to int_of_string Sys.argv.(1) do
    state := bump !state
  done;
  List.iter print_int !state
