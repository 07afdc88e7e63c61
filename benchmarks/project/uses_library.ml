(* A short program that reaches much of the library, for timing builds. *)
module M = Map.Make (String)
module S = Set.Make (Int)
let n = ref 10 and name = ref "x"
let () =
  Arg.parse [ "-n", Arg.Set_int n, "count"; "-name", Arg.Set_string name, "name" ] ignore "usage";
  Random.init 42;
  let s = S.of_list (List.init !n (fun _ -> Random.int 100)) in
  let m = Scanf.sscanf "a 1 2.5" "%s %d %f" (fun k v f -> M.singleton k (v, f)) in
  Format.printf "@[<v>%a@]@." (Format.pp_print_list Format.pp_print_int) (S.elements s);
  M.iter (fun k (v, f) -> Format.printf "@[%s =@ %d %g@]@." k v f) m
