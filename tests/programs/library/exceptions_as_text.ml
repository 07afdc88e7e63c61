(* The default text, registered printers, and a replaced handler for the uncaught exception. *)
(* EXIT 2 *)
exception Mixed of int * string * float * int list
exception Own of int

let show e = print_endline (Printexc.to_string e)

let () =
  List.iter (fun e -> show e)
    [ Exit; Queue.Empty; Stack_overflow; Sys_error "a\"b"; Match_failure ("f.ml", 1, 2);
      Assert_failure ("f.ml", 3, 4); Fun.Finally_raised Not_found ];
  let text = Printexc.to_string (Mixed (-1, "s\n", 2., [ 1 ])) in
  print_endline (String.sub text (String.index text '(') (String.length text - String.index text '('));
  Printexc.register_printer (function Own n -> Some ("own " ^ string_of_int n) | _ -> None);
  Printexc.register_printer (function Own 0 -> raise Exit | Own 1 -> Some "one" | _ -> None);
  List.iter (fun n -> show (Own n)) [ 0; 1; 2 ];
  at_exit (fun () -> print_endline "at exit");
  Printexc.set_uncaught_exception_handler (fun e _ -> show e);
  raise (Own 3)
