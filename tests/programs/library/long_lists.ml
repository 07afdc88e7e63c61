(* Building a list takes no stack, and allocates each cell once. *)

let count = 200_000
let numbers = List.init count Fun.id

let builders =
  [ ("init", fun _ -> List.init count succ);
    ("map", List.map succ);
    ("mapi", List.mapi ( + ));
    ("map2", List.map2 ( + ) numbers);
    ("filter", List.filter (fun n -> n mod 2 = 0));
    ("filteri", List.filteri (fun index _ -> index > 0));
    ("take", List.take (count - 1));
    ("take_while", List.take_while (fun n -> n < count - 2));
    ("append", fun list -> list @ [ 1 ]) ]

let boxing_builders =
  [ ("filter_map", List.filter_map (fun n -> if n mod 3 = 0 then Some n else None));
    ("floats", fun list -> List.map int_of_float (List.map float_of_int list));
    ("pairs", fun list -> List.map snd (List.map2 (fun a b -> (a, b)) list list));
    ("of_seq", fun list -> List.of_seq (List.to_seq list));
    ("concat_map", List.concat_map (fun n -> [ n; n ])) ]

let describe name list =
  Printf.printf "%s: %d %d\n" name (List.length list) (List.fold_left ( + ) 0 list)

let check_words (name, build) =
  let before = Gc.minor_words () in
  let list = build numbers in
  assert (Gc.minor_words () -. before < float (4 * List.length list));
  describe name list

let run () =
  List.iter check_words builders;
  List.iter (fun (name, build) -> describe name (build numbers)) boxing_builders

let () =
  Gc.set { (Gc.get ()) with stack_limit = 20_000 };
  run ();
  Effect.Deep.try_with run () { effc = (fun _ -> None) }
