(* Lazy patterns force only what is looked at; tags with and without arguments mix. *)
let noisy n = lazy (Printf.printf "<%d>" n; n)

let[@inline never] choose a b =
  match (a, b) with true, lazy 1 -> "one" | true, lazy _ -> "forced" | false, _ -> "skipped"

let[@inline never] size = function
  | `Empty | `Nothing -> 0
  | `One _ -> 1
  | `Two (`Empty, _) -> 1
  | `Two (_, n) -> n
  | _ -> -1

let () =
  List.iter (fun (a, n) -> print_endline (choose a (noisy n))) [ (true, 1); (true, 2); (false, 3) ];
  [ `Empty; `Nothing; `One 'x'; `Two (`Empty, 5); `Two (`Full, 5); `Other; `Another 2. ]
  |> List.iter (fun v -> Printf.printf "%d " (size v));
  print_newline ()
