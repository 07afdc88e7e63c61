let () = Printf.printf "%y" 1 (* REJECT conversion *)
