(* Domains take turns with each other's fibers, which hold trees on their stacks and swap them
   through a shared array while collections go on. *)
open Effect
open Effect.Deep

type _ t += Yield : unit t
type tree = Leaf of string | Node of tree * tree

let rec grow depth =
  if depth = 0 then Leaf (String.make 1 'x') else Node (grow (depth - 1), grow (depth - 1))

let rec weigh = function Leaf text -> String.length text | Node (a, b) -> weigh a + weigh b
let shelves = Array.init 300 (fun _ -> Atomic.make (grow 6))
let ready : (unit -> unit) Queue.t = Queue.create ()
let mutex = Mutex.create ()
let total = Atomic.make 0
let schedule task = Mutex.protect mutex (fun () -> Queue.push task ready)

let rec trade seed rounds =
  if rounds = 0 then 0
  else begin
    let taken = Atomic.exchange shelves.((seed + (rounds * 7)) mod 300) (grow 6) in
    perform Yield;
    let later = trade seed (rounds - 1) in
    weigh taken + later
  end

let task seed () =
  match trade seed 50 with
  | weight -> ignore (Atomic.fetch_and_add total weight)
  | effect Yield, k -> schedule (fun () -> continue k ())

let rec work () =
  match Mutex.protect mutex (fun () -> Queue.take_opt ready) with
  | Some next -> next (); work ()
  | None -> ()

let () =
  for seed = 1 to 200 do schedule (task seed) done;
  let others = List.init 3 (fun _ -> Domain.spawn work) in
  work ();
  List.iter Domain.join others;
  print_endline (string_of_int (Atomic.get total))
