(* Threads, effects, C stubs and Jtrt at once, on data that checks itself. Given a number of
   seconds, it runs for that long and reports its progress. *)
open Effect.Deep

type box

external keep_across : 'a -> (unit -> 'b) -> 'a * 'b = "soak_keep_across"
external box : int -> box = "soak_box"
external unbox : box -> int = "soak_unbox"

type expr = Input | Number of int | Text of string | Sum of expr * expr | Scaled of float * expr

let rec grow seed depth =
  match (depth, seed mod 3) with
  | 0, 0 -> Input
  | 0, 1 -> Number seed
  | 0, _ -> Text (string_of_int seed)
  | _, 0 -> Scaled (float depth, grow (seed + 1) (depth - 1))
  | _ -> Sum (grow (seed / 2) (depth - 1), grow (seed + depth) (depth - 1))

let rec eval x = function
  | Input -> x
  | Number n -> n
  | Text digits -> int_of_string digits
  | Sum (a, b) -> eval x a + eval x b
  | Scaled (factor, e) -> int_of_float factor * eval x e

type entry = { seed : int; tree : expr; answer : box; run : int -> int }

let make seed =
  let tree = grow seed (seed mod 9) in
  let run x = eval x tree in
  let run = if seed mod 1000 = 3 then Jtrt.this_is_the_right_time run else run in
  { seed; tree; answer = box (eval seed tree); run }

let check entry =
  assert (entry.tree = grow entry.seed (entry.seed mod 9));
  assert (entry.run entry.seed = unbox entry.answer)

let rec count_leaves depth =
  if depth = 0 then List.length (Sys.opaque_identity (List.init 20 Fun.id))
  else
    let left, right =
      Toy.fork_join2 (fun () -> count_leaves (depth - 1)) (fun () -> count_leaves (depth - 1))
    in
    left + right

type _ Effect.t += Yield : unit Effect.t

(* Every domain replaces entries of the one table, and resumes fibers that others have suspended. *)
let table = Array.init 20_000 (fun _ -> Atomic.make (make 0))
let waiting = Queue.create ()
let lock = Mutex.create ()

let task seed =
  let entry = make seed and weak = Weak.create 1 in
  Weak.set weak 0 (Some entry);
  Effect.perform Yield;
  let kept, old =
    keep_across entry (fun () -> Atomic.exchange table.(seed mod Array.length table) entry)
  in
  if seed mod 50 = 0 then assert (count_leaves 6 = 64 * 20);
  if seed mod 64 = 0 then Gc.finalise check (make (seed + 1));
  Effect.perform Yield;
  check old;
  assert (Option.get (Weak.get weak 0) == kept);
  check kept

let rec resume_beyond limit =
  let next () = if Queue.length waiting > limit then Queue.take_opt waiting else None in
  match Mutex.protect lock next with
  | Some fiber ->
      continue fiber ();
      resume_beyond limit
  | None -> ()

let seconds = if Array.length Sys.argv > 1 then float_of_string Sys.argv.(1) else 0.0
let deadline = Unix.gettimeofday () +. seconds
let started = Atomic.make 0

let rec work () =
  let seed = Atomic.fetch_and_add started 1 in
  if seed mod 1_000_000 = 999_999 then
    Printf.eprintf "%d tasks, %d heap words\n%!" (seed + 1) (Gc.quick_stat ()).heap_words;
  if seed < 1500 || Unix.gettimeofday () < deadline then begin
    (try task seed
     with effect Yield, fiber ->
       Mutex.protect lock (fun () -> Queue.add (fiber : (unit, unit) continuation) waiting));
    resume_beyond 100;
    work ()
  end

let () =
  let domains = List.init 2 (fun _ -> Domain.spawn work) in
  work ();
  List.iter Domain.join domains;
  resume_beyond 0;
  Array.iter (fun slot -> check (Atomic.get slot)) table;
  print_endline "sound"
