(* Thousands of fibers share stacks. Each keeps its frames, its region and its handlers. *)
open Effect
open Effect.Deep

type _ t += Pause : int t | Depth : int t

let waiting : (int, unit) continuation Queue.t = Queue.create ()
let total = ref 0

type cell = { mutable text : string @@ global }

let rec task n depth =
  let cell = stack_ { text = string_of_int n } in
  let first = if depth = 0 then perform Pause else task n (depth - 1) in
  let before = int_of_string cell.text in
  cell.text <- string_of_int (before + first);
  let second = try perform Pause with Exit -> 7 in
  int_of_string (Sys.opaque_identity cell).text + second - n

(* Every fiber's parent is another, and some of them share a stack. *)
let rec nest depth =
  if depth = 0 then perform Depth
  else
    let label = string_of_int depth in
    let inner = try nest (depth - 1) with effect Pause, k -> continue k 0 in
    inner + int_of_string label

let rec sum n = if n = 0 then perform Pause else n + Sys.opaque_identity (sum (n - 1))

let launch body =
  match body () with
  | result -> total := !total + result
  | effect Pause, k -> Queue.push k waiting

let () =
  for n = 1 to 4_000 do
    launch (fun () -> task n (n mod 3))
  done;
  (* These are dropped while they wait. *)
  for n = 1 to 1_000 do
    try ignore (task n 1) with effect Pause, _ -> ()
  done;
  Gc.full_major ();
  launch (fun () -> sum 3_000);
  print_int (try nest 1_000 with effect Depth, k -> continue k 1);
  print_newline ();
  let turns = ref 0 in
  while not (Queue.is_empty waiting) do
    incr turns;
    let k = Queue.pop waiting in
    if !turns > 4_001 && !turns mod 5 = 0 then discontinue k Exit else continue k 1
  done;
  Printf.printf "%d %d\n" !turns !total
