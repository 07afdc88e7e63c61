(* Two names may be one constructor, so their cases are tried in order. *)
exception First of int
exception Second = First
exception Plain
exception Fields of { name : string; mutable count : int }
exception Same_fields = Fields

let[@inline never] describe = function
  | First 0 -> "first zero"
  | Second n when n > 5 -> "second big"
  | Plain | Not_found -> "constant"
  | First n | Fields { count = n; name = "n" } -> string_of_int n
  | Same_fields r -> r.count <- r.count + 1; Printf.sprintf "%s %d" r.name r.count
  | _ -> "other"

let () =
  let shared = Same_fields { name = "shared"; count = 1 } in
  [ Second 0; First 9; Second 3; Plain; Not_found; Fields { name = "n"; count = 8 }; shared; shared; Exit ]
  |> List.iter (fun e -> print_endline (describe e))
