(* Fork/join of depth 20, allocating in every leaf. *)
let rec sum depth first =
  if depth = 0 then List.fold_left ( + ) 0 (Sys.opaque_identity [ first; 1; 2 ])
  else
    let left, right =
      Toy.fork_join2
        (fun () -> sum (depth - 1) first)
        (fun () -> sum (depth - 1) (first + (1 lsl (depth - 1))))
    in
    left + right

let () = print_endline (string_of_int (sum 20 0))
