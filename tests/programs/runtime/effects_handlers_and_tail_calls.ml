(* What a handler does last takes no stack, and a waiting handler survives collections. *)
open Effect
open Effect.Deep

type _ t += Ask : int t | Tick : unit t | Fork : (unit -> unit) -> unit t

let show = Printf.printf "%s: %d\n"
let churn () = ignore (Sys.opaque_identity (List.init 50 string_of_int))

let depth_until_overflow () =
  let deepest = ref 0 in
  let rec descend n =
    deepest := n;
    1 + descend (n + 1)
  in
  (try ignore (descend 0) with Stack_overflow -> () | effect Tick, k -> continue k ());
  !deepest

(* The fiber that this leaves spare has to take up the new limit. *)
let () =
  (try perform Tick with effect Tick, k -> continue k ());
  Gc.set { (Gc.get ()) with stack_limit = 40_000 };
  show "limited" (Bool.to_int (depth_until_overflow () < 1_000_000))

let forks count =
  let ready : (unit, unit) continuation Queue.t = Queue.create () and ended = ref 0 in
  let next () = Option.iter (fun k -> continue k ()) (Queue.take_opt ready) in
  let rec spawn task =
    match task () with
    | () ->
      incr ended;
      next ()
    | effect Tick, k ->
      Queue.add k ready;
      next ()
    | effect Fork task, k ->
      Queue.add k ready;
      spawn task
  in
  let rec relay left () =
    if left mod 3 = 0 then perform Tick;
    if left > 0 then perform (Fork (relay (left - 1)))
  in
  spawn (fun () ->
      for _ = 1 to count do
        perform (Fork (relay 3))
      done);
  !ended

let () = show "forks" (forks 30_000)

(* The handler's closure is young, and only the suspended fiber has it. *)
let () =
  let waiting : (unit, unit) continuation list ref = ref [] and total = ref 0 in
  for index = 1 to 3_000 do
    let words = List.init 3 (fun n -> string_of_int (index + n)) in
    match perform Tick with
    | () -> List.iter (fun word -> total := !total + int_of_string word) words
    | effect Tick, k -> waiting := k :: !waiting
  done;
  Gc.full_major ();
  List.iter (fun k -> churn (); continue k ()) !waiting;
  show "kept" !total

(* A shallow handler is replaced on a continuation of two fibers. *)
let () =
  let body () =
    try List.fold_left (fun sum _ -> sum + perform Ask) 0 (List.init 200 Fun.id)
    with effect Tick, k -> continue k ()
  in
  let rec run : type a. int list -> (a, int) Shallow.continuation -> a -> int =
   fun seen k answer ->
    Gc.minor ();
    Shallow.continue_with k answer
      { retc = (fun sum -> List.fold_left ( + ) sum seen);
        exnc = raise;
        effc =
          (fun (type b) (operation : b t) ->
            match operation with
            | Ask -> Some (fun (k : (b, _) Shallow.continuation) -> run (2 :: seen) k (List.length seen))
            | _ -> None) }
  in
  show "shallow" (run [] (Shallow.fiber body) ())

(* A handler runs handlers and catches exceptions of its own before it resumes. *)
let () =
  let inner () = try perform Ask with effect Ask, k -> (try continue k 5 with Exit -> 0) in
  let total =
    try
      try
        let sum = ref 0 in
        for _ = 1 to 1_000 do
          sum := !sum + try perform Ask with Not_found -> 1
        done;
        failwith (string_of_int !sum)
      with effect Ask, k ->
        churn ();
        continue k (try inner () with Exit -> 0)
    with Failure sum -> int_of_string sum
  in
  show "nested" total

let () =
  let twice () = try perform Tick with effect Tick, k -> continue k (); continue k () in
  try twice () with Continuation_already_resumed -> print_endline "used once"
