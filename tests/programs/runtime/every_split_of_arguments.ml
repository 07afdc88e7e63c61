(* Functions that take their arguments in stages, called with the arguments grouped otherwise. *)
let hide = Sys.opaque_identity
let digits a b c d e f g =
  List.fold_left (fun n digit -> (10 * n) + digit) 0 [ a; b; c; d; e; f; g ]

let functions =
  [ digits;
    (fun a -> hide (fun b c d e f g -> digits a b c d e f g));
    (fun a b -> hide (fun c -> hide (fun d e f -> hide (fun g -> digits a b c d e f g))));
    (fun a b c d -> hide (fun e f g -> digits a b c d e f g));
    (fun a b c d e -> hide (fun f g -> digits a b c d e f g));
    (fun a b c d e f -> hide (fun g -> digits a b c d e f g)) ]

let callers =
  [ (fun f -> f 1 2 3 4 5 6 7);
    (fun f -> hide (f 1) 2 3 4 5 6 7);
    (fun f -> hide (f 1 2) 3 4 5 6 7);
    (fun f -> hide (f 1 2 3) 4 5 6 7);
    (fun f -> hide (f 1 2 3 4) 5 6 7);
    (fun f -> hide (f 1 2 3 4 5) 6 7);
    (fun f -> hide (f 1 2 3 4 5 6) 7);
    (fun f -> hide (hide (hide (f 1) 2 3) 4 5 6) 7);
    (fun f -> hide (hide (hide (f 1 2 3) 4) 5) 6 7) ]

let () =
  List.concat_map (fun f -> List.map (fun call -> call f) (hide callers)) (hide functions)
  |> List.sort_uniq compare
  |> List.iter (fun n -> print_endline (string_of_int n))
