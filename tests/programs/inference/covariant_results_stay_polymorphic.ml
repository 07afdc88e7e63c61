(* The value restriction spares variables that only occur in results. *)
let nothing = List.rev []
let () = match Some Fun.id with Some id -> Printf.printf "%d %s\n" (id 1) (id "a") | None -> ()
let () = Printf.printf "%d\n" (List.length (1 :: nothing) + List.length ("a" :: nothing))
