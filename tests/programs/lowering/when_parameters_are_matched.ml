(* Parameters are matched once all of one `fun` have arrived, and no later. *)
let cell = ref 0
let together { contents = a } b = a + b
let apart { contents = a } = fun b -> a + b
let default ?(a = (print_string "default "; 1)) b = fun c -> a + b + c
let partial (Some a) = fun b -> a + b [@@warning "-8"]
let staged ~a = print_string "staged "; fun ~b ~c -> a + b + c

let () =
  let f = together cell and g = apart cell in
  cell := 10;
  Printf.printf "%d %d\n" (f 1) (g 1);
  let h = default 2 in
  print_string "then ";
  Printf.printf "%d\n" (h 3 + h 4);
  print_endline (match partial None with _ -> "late" | exception Match_failure _ -> "early");
  let k = staged ~a:1 ~c:3 in
  print_string "then ";
  Printf.printf "%d\n" (k ~b:2 + k ~b:5)
