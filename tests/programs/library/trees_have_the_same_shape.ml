(* The order of calls shows a tree's shape, which must be OCaml's after any operation. *)
module S = Set.Make (Int)
module M = Map.Make (Int)

let trace = ref 0
let note x = trace := ((!trace * 31) + x) land 0xFFFFFFF
let note_set s = ignore (S.exists (fun x -> note x; false) s)
let note_map m = ignore (M.for_all (fun k v -> note k; note v; true) m)
let numbers () = List.init (Random.int 60) (fun _ -> Random.int 100)
let odd x = note x; x land 1 = 1

let try_each make note operations =
  List.iter
    (fun (name, operation) ->
      trace := 0;
      for _ = 1 to 100 do
        let a = make () in
        note (operation a (make ()))
      done;
      Printf.printf "%s %d\n" name !trace)
    operations

let () =
  Random.init 1;
  try_each (fun () -> S.of_list (numbers ())) note_set
    [ ("of_list", fun a _ -> a); ("add", S.fold S.add); ("remove", S.fold S.remove);
      ("union", S.union); ("inter", S.inter); ("diff", S.diff);
      ("filter", fun a _ -> S.filter odd a); ("partition", fun a _ -> snd (S.partition odd a));
      ("map", fun a _ -> S.map (fun x -> x * 7 mod 50) a);
      ("filter_map", fun a _ -> S.filter_map (fun x -> if odd x then Some (x * x mod 90) else None) a);
      ("split", fun a _ -> let _, _, above = S.split 40 a in above);
      ("sequences", fun a _ -> S.add_seq (S.to_seq_from 50 a) (S.of_seq (Seq.take 9 (S.to_rev_seq a))));
      ("tests", fun a b ->
        let part = S.filter (fun x -> x mod 9 = 0) a in
        S.of_list [ S.compare a b; Bool.to_int (S.subset part b) + 2; Bool.to_int (S.disjoint part b) + 4;
                    Option.value (S.find_last_opt (fun x -> x < 30) a) ~default:0 ]) ];
  let pick k a b = note k; if k mod 3 = 0 then a else b in
  try_each (fun () -> M.of_list (List.mapi (fun i k -> (k, i)) (numbers ()))) note_map
    [ ("update", M.fold (fun k v -> M.update k (function None -> Some v | Some _ -> None)));
      ("merge", M.merge pick); ("union", M.union (fun k a b -> pick k None (Some (a - b))));
      ("mapi", fun a _ -> M.mapi (fun k v -> note k; k + v) a);
      ("filter", fun a _ -> M.filter (fun k _ -> odd k) a);
      ("filter_map", fun a _ -> M.filter_map (fun k v -> pick k None (Some v)) a);
      ("partition", fun a _ -> fst (M.partition (fun _ v -> odd v) a));
      ("compare", fun a b -> M.of_seq (Seq.cons (0, M.compare compare a b) (M.to_seq_from 70 a))) ]
