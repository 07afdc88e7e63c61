(* The stack overflows where a list is made, and so under that place's handler. *)
let rec depth n = if n = 0 then 0 else 1 + (depth (n - 1) lxor 1)

let () =
  let numbers = Sys.opaque_identity [ -1; 2 ] in
  let first =
    try match List.map depth numbers with [] -> 0 | n :: _ -> n with Stack_overflow -> -1
  in
  print_int first;
  print_newline ()
