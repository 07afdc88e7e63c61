(* Every frame pins a block while collections go on. *)
let rec build n = if n = 0 then [] else
  let cell = Sys.opaque_identity (ref n) in
  let rest = build (n - 1) in
  cell :: rest

let () =
  print_endline (string_of_int (List.fold_left (fun sum cell -> sum + !cell) 0 (build 500_000)))
