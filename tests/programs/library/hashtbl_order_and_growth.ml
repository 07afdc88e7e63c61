(* Iteration order through growth, removal and copying, and growth in the middle of an iteration. *)
let digest table = Hashtbl.fold (fun k v sum -> ((sum * 31) + Hashtbl.hash k + v) land 0xFFFFFFF) table 0

let () =
  Random.init 3;
  let table = Hashtbl.create 1 in
  for step = 1 to 5000 do
    let key = (Random.int 40, string_of_int (Random.int 40)) in
    match Random.int 4 with
    | 0 -> Hashtbl.remove table key
    | 1 -> Hashtbl.replace table key step
    | _ -> Hashtbl.add table key step
  done;
  let { Hashtbl.num_bindings; num_buckets; max_bucket_length; _ } = Hashtbl.stats table in
  Printf.printf "%d %d %d\n" num_bindings num_buckets max_bucket_length;
  List.iter (fun t -> Printf.printf "%d\n" (digest t))
    [ table; Hashtbl.copy table; Hashtbl.rebuild table; Hashtbl.of_seq (Hashtbl.to_seq table) ];
  Printf.printf "%b\n" (table = Hashtbl.copy table);
  let small = Hashtbl.of_seq (Seq.init 30 (fun i -> (i, i))) and originals = ref 0 in
  Hashtbl.iter (fun k _ -> if k < 30 then (incr originals; Hashtbl.add small (k + 100) k)) small;
  Printf.printf "%d %d\n" !originals (digest small);
  Printf.printf "%d %d %d\n" (Hashtbl.hash (lazy 1)) (Hashtbl.hash (Array.make 20 0.5)) (Hashtbl.hash (`A, -3l, -4n))
