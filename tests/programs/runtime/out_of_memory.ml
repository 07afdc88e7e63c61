(* A request beyond the machine's memory raises, and the program goes on. *)
let () =
  let attempt make =
    try ignore (Sys.opaque_identity (make ())); "made" with Out_of_memory -> "refused"
  in
  print_endline (attempt (fun () -> Bytes.create (1 lsl 48)));
  print_endline (attempt (fun () -> Array.make (1 lsl 45) 0));
  print_endline (attempt (fun () -> Array.make 1000 0))
