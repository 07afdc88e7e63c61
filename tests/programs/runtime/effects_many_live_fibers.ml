(* Suspended fibers keep their blocks through collections. *)
open Effect
open Effect.Deep

type _ t += Pause : int t

let waiting : (int, unit) continuation Queue.t = Queue.create ()
let total = ref 0

let task n =
  let label = string_of_int n in
  let first = perform Pause in
  let second = perform Pause in
  total := !total + int_of_string label + first + second

let () =
  for n = 1 to 20_000 do
    try task n with effect Pause, k -> Queue.push k waiting
  done;
  Gc.full_major ();
  while not (Queue.is_empty waiting) do continue (Queue.pop waiting) 1 done;
  print_endline (string_of_int !total)
