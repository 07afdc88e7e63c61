(* Interfaces let two files be checked apart, but one of them must still start first. *)
let () = print_int (Ping.play 3)
