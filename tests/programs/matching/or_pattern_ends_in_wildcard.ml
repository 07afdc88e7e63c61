(* A later alternative still applies when an earlier one with the same head fails inside. *)
[@@@warning "-11-12"]

let[@inline never] test a b = match (a, b) with (Some 1 | _), true -> "first" | _ -> "second"

let () =
  [ (Some 1, true); (Some 2, true); (None, true); (Some 1, false) ]
  |> List.iter (fun (a, b) -> print_endline (test a b))
