open Timing

let table_of keys =
  let table = Hashtbl.create 16 in
  Array.iter (fun key -> Hashtbl.replace table key 1) keys;
  table

let filled make size = (make size, table_of (make size))
let find_each (keys, table) = Array.fold_left (fun sum key -> sum + Hashtbl.find table key) 0 keys
let pairs size = Array.map (fun n -> (n land 1023, n lsr 10)) (numbers size)

let churn (keys, table) =
  Array.iter (Hashtbl.remove table) keys;
  Array.iter (fun key -> Hashtbl.add table key 1) keys

module Strings = Hashtbl.Make (String)

let count words =
  let table = Strings.create 16 in
  let seen word = Option.value (Strings.find_opt table word) ~default:0 in
  Array.iter (fun word -> Strings.replace table word (seen word + 1)) words;
  table

let () =
  on numbers "build" table_of;
  on words "build_strings" table_of;
  on pairs "build_pairs" table_of;
  on (filled numbers) "find" find_each;
  on (filled words) "find_strings" find_each;
  on (filled pairs) "find_pairs" find_each;
  on (filled numbers) "remove_add" churn;
  on (filled numbers) "fold" (fun (_, table) -> Hashtbl.fold (fun k v sum -> k + v + sum) table 0);
  on (filled numbers) "copy" (fun (_, table) -> Hashtbl.copy table);
  on words "functor" count;
  on (fun size -> Array.map (fun word -> (word, 1.5, [ word ])) (words size)) "hash_nested"
    (Array.fold_left (fun sum key -> sum + Hashtbl.hash key) 0)
