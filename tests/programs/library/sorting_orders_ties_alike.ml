(* Which of several equal elements comes first, or survives, is the same as in OCaml. *)
let by_key (a, _) (b, _) = compare (a : int) b
let checksum = List.fold_left (fun sum (key, tag) -> ((sum * 131) + (7 * key) + tag) land 0xFFFFFF) 0

let in_place sort list =
  let array = Array.of_list list in
  sort by_key array;
  Array.to_list array

let () =
  Random.init 5;
  List.iter
    (fun (name, sort) ->
      let sum = ref 0 in
      for size = 0 to 200 do
        let list = List.init size (fun tag -> (Random.int (1 + (size / 3)), tag)) in
        sum := checksum ((0, !sum) :: sort list)
      done;
      Printf.printf "%s %d\n" name !sum)
    [ ("List.sort", List.sort by_key); ("List.sort_uniq", List.sort_uniq by_key);
      ("Array.sort", in_place Array.sort); ("Array.stable_sort", in_place Array.stable_sort) ]
