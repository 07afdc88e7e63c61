(* Lists that are walked once are never built. *)
(* --alloc=heap => heap 0, region 0 *)
(* --alloc=heap --skip-pass=fuse-lists => heap 72, region 0 *)
let () =
  List.init (int_of_string Sys.argv.(1)) (fun n -> n * n)
  |> List.filter (fun n -> n mod 2 = 0)
  |> List.concat_map (fun _ -> [ 1 ])
  |> List.mapi ( + )
  |> List.map succ
  |> List.fold_left ( + ) 0 |> print_int
