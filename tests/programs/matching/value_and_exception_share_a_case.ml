(* One case may take a value or an exception, and its body is outside the handler. *)
exception Found of int

let[@inline never] run f =
  match f () with
  | Some n | (exception Found n) -> if n < 0 then raise (Found 99) else n
  | None -> 0

let () =
  [ (fun () -> Some 1); (fun () -> raise (Found 2)); (fun () -> None); (fun () -> Some (-1));
    (fun () -> raise Exit) ]
  |> List.iter (fun f ->
         print_endline (try string_of_int (run f) with Found _ -> "from the body" | Exit -> "passed on"))
