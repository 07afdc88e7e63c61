(* A byte-order mark and CRLF line ends change nothing. *)
let () = Printf.printf "%S %S %S\n" "a
b" {|c
d|} "e\
   f"
