let () = let%lwt x = 1 in () (* REJECT not.supported *)
