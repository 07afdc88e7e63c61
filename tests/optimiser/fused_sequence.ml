(* A pipeline of sequences becomes one loop that allocates nothing. *)
(* => heap 0, region 0 *)
(* --repr=boxed --alloc=heap => ir has Seq *)
let () =
  Seq.ints 1
  |> Seq.map (fun n -> n * n)
  |> Seq.filter (fun n -> n mod 3 = 1)
  |> Seq.take (int_of_string Sys.argv.(1))
  |> Seq.fold_left ( + ) 0 |> print_int
