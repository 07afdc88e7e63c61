(* Both branches end before an exception goes on, and the first branch's exception wins. *)
let ended = Atomic.make 0

let branch fails name =
  ignore (Sys.opaque_identity (List.init 2000 Fun.id));
  Atomic.incr ended;
  if fails then failwith name else name

let attempt first second =
  Atomic.set ended 0;
  match Toy.fork_join2 (fun () -> branch first "first") (fun () -> branch second "second") with
  | a, b -> (a ^ " and " ^ b, Atomic.get ended)
  | exception Failure name -> (name ^ " failed", Atomic.get ended)

let () =
  List.iter
    (fun (first, second) ->
      List.init 300 (fun _ -> attempt first second)
      |> List.sort_uniq compare
      |> List.iter (fun (outcome, count) -> Printf.printf "%s, %d ended\n" outcome count))
    [ (false, false); (true, false); (false, true); (true, true) ]
