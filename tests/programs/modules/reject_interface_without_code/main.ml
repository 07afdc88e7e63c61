(* A file that is only an interface can declare types, but no values. *)
let () = print_int Limits.largest (* REJECT limits *)
