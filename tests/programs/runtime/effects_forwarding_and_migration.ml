(* An effect passes a handler that declines it, and its continuation resumes on another domain. *)
open Effect
open Effect.Deep

type _ t += Inner : int t | Outer : int t | Nowhere : int t
type step = Finished of int | Paused of (int, step) continuation

let body () =
  let a = perform Outer in
  let b = perform Inner in
  let c = try perform Nowhere with Unhandled Nowhere -> 100 in
  a + b + c + perform Outer

let rec drive = function
  | Finished total -> total
  | Paused k ->
    let next = Domain.join (Domain.spawn (fun () -> Gc.full_major (); continue k 1)) in
    (try ignore (continue k 0) with Continuation_already_resumed -> print_endline "used once");
    drive next

let () =
  let inner () = try body () with effect Inner, k -> continue k 10 in
  let first = match inner () with total -> Finished total | effect Outer, k -> Paused k in
  print_endline (string_of_int (drive first))
