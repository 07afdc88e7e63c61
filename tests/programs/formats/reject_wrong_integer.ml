let () = Printf.printf "%Ld" 1 (* REJECT int64 *)
