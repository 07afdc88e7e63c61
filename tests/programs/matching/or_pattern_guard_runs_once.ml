(* The leftmost alternative binds the variables, and a failed guard leaves the whole case. *)
let guard x = Printf.printf "[%d]" x; x > 5

let[@inline never] pick a b =
  match (a, b) with
  | (Some x, _ | _, Some x) when guard x -> x
  | Some 0, _ | _, Some 0 -> 0
  | _ -> -1

let[@inline never] kind c flag =
  match (c, flag) with
  | ('a' .. 'f' | 'c' .. 'k' | 'a'), true when guard (Char.code c - 97) -> "late"
  | 'a' .. 'z', _ -> "letter"
  | _, false -> "off"
  | ('0' .. '9' | '_'), _ -> "digit"
  | _ -> "other"

let () =
  [ (Some 1, Some 9); (None, Some 9); (Some 7, Some 0); (Some 2, Some 0); (None, None) ]
  |> List.iter (fun (a, b) -> Printf.printf "%d\n" (pick a b));
  String.iter (fun c -> Printf.printf "%s %s\n" (kind c true) (kind c false)) "acgkz0_9`{/:"
