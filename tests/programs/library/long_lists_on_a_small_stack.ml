(* Functions that build lists need no stack in proportion to their length, and keep their order. *)
let show name list = Printf.printf "%s %d\n" name (List.fold_left (fun h x -> ((h * 31) + x) land 0xFFFFFF) 0 list)

let () =
  Gc.set { (Gc.get ()) with Gc.stack_limit = 50_000 };
  let calls = ref 0 in
  let next _ = incr calls; !calls in
  let list = List.init 100_000 next in
  show "map" (List.map next list);
  show "mapi" (List.mapi ( * ) list);
  show "map2" (List.map2 ( + ) list list);
  show "filter" (List.filter (fun _ -> next () mod 3 > 0) list);
  show "filter_map" (List.filter_map (fun x -> if x mod 3 > 0 then Some (next x) else None) list);
  show "concat_map" (List.concat_map (fun x -> [ x; next x ]) list);
  show "append" (list @ [ 1 ]);
  show "take" (List.take 70_000 list);
  show "take_while" (List.take_while (fun x -> x < 60_000) list);
  show "of_seq" (List.of_seq (List.to_seq list))
