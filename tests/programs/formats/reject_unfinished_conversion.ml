let () = Printf.printf "100%" (* REJECT format *)
