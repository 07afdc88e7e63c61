open Timing
module Ints = Map.Make (Int)
module Strings = Map.Make (String)
module Numbers = Set.Make (Int)

let of_keys keys = Array.fold_left (fun map key -> Ints.add key key map) Ints.empty keys
let of_words keys = Array.fold_left (fun map key -> Strings.add key 1 map) Strings.empty keys
let map size = of_keys (numbers size)
let filled size = (numbers size, map size)
let set offset size = Numbers.of_seq (Seq.map (( + ) offset) (Array.to_seq (numbers size)))
let sets size = (set 0 size, set 5 size)

let () =
  on numbers "add" of_keys;
  on words "add_strings" of_words;
  on filled "find" (fun (keys, map) -> Array.fold_left (fun n k -> n + Ints.find k map) 0 keys);
  on filled "remove" (fun (keys, map) -> Array.fold_right Ints.remove keys map);
  on map "fold" (fun map -> Ints.fold (fun k v sum -> k + v + sum) map 0);
  on map "map" (Ints.map succ);
  on map "filter" (Ints.filter (fun key _ -> key land 1 = 0));
  on map "bindings" Ints.bindings;
  on map "to_seq" (fun map -> Seq.length (Ints.to_seq map));
  on (fun size -> Array.to_list (numbers size)) "set_of_list" Numbers.of_list;
  on sets "set_union" (fun (a, b) -> Numbers.union a b);
  on sets "set_inter" (fun (a, b) -> Numbers.inter a b)
