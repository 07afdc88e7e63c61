(* Functors, iterators and the references that closures capture leave no trace. *)
(* => heap 0, region 0 *)
(* => ir lacks caml_compare|caml_equal|any_element *)
(* -O0 => ir has apply *)
module Pairs = Set.Make (struct
  type t = int * int

  let compare = compare
end)

let known = Pairs.of_list (List.init 5 (fun i -> (i, i * i)))
let probes = Array.init 3 (fun i -> (i, 4))

let () =
  let found = ref 0.0 in
  for _ = 1 to int_of_string Sys.argv.(1) do
    Array.iter (fun pair -> if Pairs.mem pair known then found := !found +. 0.5) probes
  done;
  print_float !found
