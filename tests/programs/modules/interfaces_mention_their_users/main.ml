(* An interface may mention a module that uses its implementation, and a file never means itself. *)
let () = Printf.printf "%d %s\n" (Store.count (Client.ticket ())) (Option.describe (Some 1))
