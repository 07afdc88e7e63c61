(* Building a list only as it is walked must not be noticed. *)
let numbers = List.init (Sys.opaque_identity 5) Fun.id
let say label n = Printf.printf "%s%d " label n; n
let rec range low high = if low > high then [] else low :: range (low + 1) high

let () =
  (* Effects keep their order. *)
  numbers |> List.map (say "a") |> List.iter (fun n -> ignore (say "b" n));
  print_newline ();
  (* A mutable value is read when the list is built. *)
  let bias = ref 0 in
  numbers |> List.map (fun n -> n + !bias) |> List.iter (fun n -> bias := !bias + say "" n);
  print_newline ();
  (* An exception comes even from a part that nothing looks at. *)
  (try print_int (numbers |> List.map (fun n -> 12 / (4 - n)) |> List.hd)
   with Division_by_zero -> print_endline "zero");
  (* Elements are made once. *)
  let cells = List.map (fun n -> ref n) numbers in
  List.iter incr cells;
  List.iter (fun cell -> ignore (say "" !cell)) cells;
  print_newline ();
  let pairs = List.map (fun n -> (n, n + 1)) numbers in
  for _ = 1 to 2 do
    match pairs with
    | _ :: (second :: _ as rest) -> Printf.printf "%b " (second == List.hd rest)
    | _ -> ()
  done;
  print_newline ();
  (* Some lists come from elsewhere, and some are left half walked. *)
  List.iter
    (fun n ->
      let list = if n = 0 then [] else if n = 1 then [ 7 ] else List.map (fun x -> x * n) numbers in
      ignore (say "" (List.fold_left ( + ) 0 list));
      Printf.printf "%b " (range 1 9 |> List.filter (fun x -> x > n) |> List.exists (( = ) 3)))
    numbers;
  print_newline ()
