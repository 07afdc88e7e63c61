(* Recurs to the given depth ten times, allocating in every frame, on the way down and up. *)

let rec descend depth =
  if depth = 0 then []
  else
    let label = string_of_int depth in
    let below = descend (depth - 1) in
    (label, List.compare_length_with below 1) :: below

let () =
  let depth = int_of_string Sys.argv.(1) in
  for _ = 1 to 10 do
    Printf.printf "%d\n" (List.length (descend depth))
  done
