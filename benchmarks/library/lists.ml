open Timing

let ints size = Array.to_list (numbers size)
let strings size = Array.to_list (words size)
let pairs size = List.map (fun word -> (word, 0)) (strings size)

let () =
  on Fun.id "init" (fun size -> List.init size succ);
  on ints "length" List.length;
  on ints "rev" List.rev;
  on ints "map" (List.map succ);
  on ints "append" (fun list -> list @ list);
  on ints "filter" (List.filter (fun n -> n land 1 = 0));
  on ints "partition" (List.partition (fun n -> n land 1 = 0));
  on ints "fold_left" (List.fold_left ( + ) 0);
  on ints "fold_right" (fun list -> List.fold_right ( + ) list 0);
  on ints "concat_map" (List.concat_map (fun n -> [ n; n ]));
  on ints "combine_split" (fun list -> List.split (List.combine list list));
  on ints "mem" (List.mem (-1));
  on pairs "assoc" (List.assoc_opt "absent");
  on ints "sort" (List.sort compare);
  on strings "sort_strings" (List.sort String.compare);
  on ints "sort_uniq" (List.sort_uniq Int.compare);
  on ints "seq" (fun list -> List.of_seq (Seq.map succ (List.to_seq list)))
