open Timing
open Effect.Deep

type _ Effect.t += Ask : int Effect.t | Yield : unit Effect.t | Emit : int -> unit Effect.t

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

let generate count : int Seq.t =
 fun () ->
  match
    for index = 1 to count do
      Effect.perform (Emit index)
    done
  with
  | () -> Seq.Nil
  | effect Emit index, k -> Seq.Cons (index, fun () -> continue k ())

let count_asks body =
  let open Effect.Shallow in
  let rec run : type a. int -> (a, unit) continuation -> a -> int =
   fun asks k answer ->
    let effc (type b) : b Effect.t -> ((b, unit) continuation -> int) option = function
      | Ask -> Some (fun k -> run (asks + 1) k asks)
      | _ -> None
    in
    continue_with k answer { retc = (fun () -> asks); exnc = raise; effc }
  in
  run 0 (fiber body) ()

let rec nest depth body = if depth = 0 then body () else pass_on (fun () -> nest (depth - 1) body)

let () =
  each "handle" (fun _ -> answer ignore);
  on Fun.id "perform" (fun count -> answer (fun () -> ask_often count));
  on Fun.id "forward" (fun count -> answer (fun () -> pass_on (fun () -> ask_often count)));
  on Fun.id "scheduler" take_turns;
  on Fun.id "forward_far" (fun count -> answer (fun () -> nest 8 (fun () -> ask_often count)));
  on Fun.id "generator" (fun count -> Seq.fold_left ( + ) 0 (generate count));
  on Fun.id "shallow" (fun count -> count_asks (fun () -> ask_often count));
  each "discontinue" (fun _ ->
      try try Effect.perform Ask with effect Ask, k -> discontinue k Exit with Exit -> 0)
