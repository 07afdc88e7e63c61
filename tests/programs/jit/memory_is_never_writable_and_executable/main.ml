external requests : bool -> int = "requests"

(* Pages that are executable and come from no file. *)
let code_pages () =
  let pages line =
    match List.filter (( <> ) "") (String.split_on_char ' ' line) with
    | [ range; mode; _; _; _ ] when mode.[2] = 'x' -> Scanf.sscanf range "%x-%x" (fun a b -> (b - a) / 4096)
    | _ -> 0
  in
  let lines = In_channel.with_open_text "/proc/self/maps" In_channel.input_lines in
  List.fold_left (fun sum line -> sum + pages line) 0 lines

let kept = Array.make 10 (fun _ -> 0)

let () =
  Array.iteri (fun i _ -> kept.(i) <- Jtrt.this_is_the_right_time (fun both -> i + requests both)) kept;
  Printf.printf "made executable: %d, and writable too: %d\n" (kept.(0) false) (kept.(0) true);
  Gc.full_major ();
  Printf.printf "pages while they live: %d\n" (code_pages ());
  Array.fill kept 0 10 (fun _ -> 0);
  Gc.full_major ();
  Printf.printf "most are freed: %b\n" (code_pages () <= 3)
