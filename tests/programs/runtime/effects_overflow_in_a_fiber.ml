(* A fiber holds deep recursion, and endless recursion there raises Stack_overflow. *)
open Effect
open Effect.Deep

type _ t += Ask : int t

let rec descend n = if n = 0 then perform Ask else 1 + descend (n - 1)
let run n = try descend n with effect Ask, k -> continue k 7

let () =
  Gc.set { (Gc.get ()) with stack_limit = 4_000_000 };
  print_endline (string_of_int (run 200_000));
  print_endline (try string_of_int (run (-1)) with Stack_overflow -> "overflow");
  print_endline (string_of_int (run 3))
