(* Fork/join for outside compilers, on OXRT_THREADS domains that start at the first fork.

   A domain offers the right branch of each fork on its own stack of tasks, and takes it back if
   it is still there after the left branch. Idle domains take the oldest task that they find. Only
   [taken] decides who runs a task, so a thief may safely read a stale stack. *)

type task = { taken : bool Atomic.t; run : unit -> unit }
type stack = { tasks : task array; mutable depth : int }

let deepest_offer = 256
let no_task = { taken = Atomic.make true; run = ignore }
let new_stack () = { tasks = Array.make deepest_offer no_task; depth = 0 }

let thread_count =
  match Option.bind (Sys.getenv_opt "OXRT_THREADS") int_of_string_opt with
  | Some count -> count
  | None -> Domain.recommended_domain_count ()

let rec push list item =
  let items = Atomic.get list in
  if not (Atomic.compare_and_set list items (item :: items)) then push list item

let stacks = Atomic.make []

let own_stack =
  Domain.DLS.new_key (fun () ->
      let stack = new_stack () in
      push stacks stack;
      stack)

let take task = (not (Atomic.get task.taken)) && Atomic.compare_and_set task.taken false true

let rec steal_from stack index =
  index < stack.depth
  &&
  let task = stack.tasks.(index) in
  if take task then (task.run (); true) else steal_from stack (index + 1)

let help () =
  let own = Domain.DLS.get own_stack in
  if not (List.exists (fun stack -> stack != own && steal_from stack 0) (Atomic.get stacks)) then
    Domain.cpu_relax ()

let started = Atomic.make false

let start_workers () =
  if not (Atomic.exchange started true) then
    for _ = 2 to thread_count do
      ignore (Domain.spawn (fun () -> while true do help () done))
    done

let attempt work = match work () with value -> Ok value | exception failure -> Error failure
let unwrap = function Ok value -> value | Error failure -> raise failure

let rec await outcome =
  match Atomic.get outcome with
  | Some result -> result
  | None -> help (); await outcome

let fork_join2 left right =
  if not (Atomic.get started) then start_workers ();
  let stack = Domain.DLS.get own_stack in
  let depth = stack.depth in
  let outcome = Atomic.make None in
  let task =
    { taken = Atomic.make false; run = (fun () -> Atomic.set outcome (Some (attempt right))) }
  in
  if depth < deepest_offer then begin
    stack.tasks.(depth) <- task;
    stack.depth <- depth + 1
  end;
  let first = attempt left in
  stack.depth <- depth;
  let second = if take task then attempt right else await outcome in
  let first = unwrap first in
  (first, unwrap second)

let spawned = Atomic.make []
let spawn (work : unit -> unit) = push spawned (Domain.spawn work)

let rec join_spawned () =
  match Atomic.exchange spawned [] with
  | [] -> ()
  | domains -> List.iter Domain.join domains; join_spawned ()

let () = at_exit join_spawned
