open Timing
open Effect.Deep

type _ Effect.t += Ask : int Effect.t | Yield : unit Effect.t

let ask_often count =
  for _ = 1 to count do
    ignore (Effect.perform Ask)
  done

let answer body = try body () with effect Ask, k -> continue k 1
let pass_on body = try body () with effect Yield, k -> continue k ()

(* All the tasks are alive at once, and each yields twice. *)
let take_turns tasks =
  let waiting : (unit, unit) continuation Queue.t = Queue.create () in
  for _ = 1 to tasks do
    try
      Effect.perform Yield;
      Effect.perform Yield
    with effect Yield, k -> Queue.add k waiting
  done;
  while not (Queue.is_empty waiting) do
    continue (Queue.take waiting) ()
  done

let () =
  each "handle" (fun _ -> answer ignore);
  on Fun.id "perform" (fun count -> answer (fun () -> ask_often count));
  on Fun.id "forward" (fun count -> answer (fun () -> pass_on (fun () -> ask_often count)));
  on Fun.id "scheduler" take_turns
