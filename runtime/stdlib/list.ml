(* A function that recurs under [::] takes no stack: the compiler makes it a loop, at every level
   of optimisation. *)

type 'a t = 'a list = [] | ( :: ) of 'a * 'a list

let rec count_from total = function [] -> total | _ :: rest -> count_from (total + 1) rest
let length list = count_from 0 list
let is_empty = function [] -> true | _ :: _ -> false
let cons head rest = head :: rest
let hd = function head :: _ -> head | [] -> failwith "hd"
let tl = function _ :: rest -> rest | [] -> failwith "tl"

let rec compare_lengths left right =
  match (left, right) with
  | _ :: left, _ :: right -> compare_lengths left right
  | _ -> Stdlib.compare (is_empty right) (is_empty left)

let rec compare_length_with list count =
  match list with
  | _ :: rest -> if count > 0 then compare_length_with rest (count - 1) else 1
  | [] -> Stdlib.compare 0 count

let rec skip count = function _ :: rest when count > 0 -> skip (count - 1) rest | list -> list
let drop count list = if count < 0 then invalid_arg "List.drop" else skip count list

let nth list index =
  if index < 0 then invalid_arg "List.nth";
  match skip index list with element :: _ -> element | [] -> failwith "nth"

let nth_opt list index =
  if index < 0 then invalid_arg "List.nth";
  match skip index list with element :: _ -> Some element | [] -> None

(* Iteration *)

let rec iter f = function
  | [] -> ()
  | head :: rest ->
      f head;
      iter f rest

let rec iter_from index f = function
  | [] -> ()
  | head :: rest ->
      f index head;
      iter_from (index + 1) f rest

let iteri f list = iter_from 0 f list
let rec fold_left f acc = function [] -> acc | head :: rest -> fold_left f (f acc head) rest

let rec fold_right f list acc =
  match list with [] -> acc | head :: rest -> f head (fold_right f rest acc)

(* Building *)

let rec rev_append list tail =
  match list with [] -> tail | head :: rest -> rev_append rest (head :: tail)

let rev list = rev_append list []
let append = ( @ )

let rec init_from index count f =
  if index = count then []
  else
    let head = f index in
    head :: init_from (index + 1) count f

let init count f = if count < 0 then invalid_arg "List.init" else init_from 0 count f

let rec mapi_from index f = function
  | [] -> []
  | head :: rest ->
      let image = f index head in
      image :: mapi_from (index + 1) f rest

let mapi f list = mapi_from 0 f list
let map f list = mapi_from 0 (fun _ element -> f element) list [@nontail]
let rev_map f list = fold_left (fun images element -> f element :: images) [] list [@nontail]

let rec filter_from index keep = function
  | [] -> []
  | head :: rest ->
      if keep index head then head :: filter_from (index + 1) keep rest
      else filter_from (index + 1) keep rest

let filteri keep list = filter_from 0 keep list
let filter keep list = filter_from 0 (fun _ element -> keep element) list [@nontail]
let find_all = filter

let rec filter_map f = function
  | [] -> []
  | head :: rest -> (
      match f head with None -> filter_map f rest | Some image -> image :: filter_map f rest)

let rec concat_after current f pending =
  match (current, pending) with
  | head :: rest, _ -> head :: concat_after rest f pending
  | [], next :: pending -> concat_after (f next) f pending
  | [], [] -> []

let concat_map f list = concat_after [] f list
let concat lists = concat_map (fun list -> list) lists
let flatten = concat

let rec fold_map_reversed f acc images = function
  | [] -> (acc, rev images)
  | head :: rest ->
      let acc, image = f acc head in
      fold_map_reversed f acc (image :: images) rest

let fold_left_map f acc list = fold_map_reversed f acc [] list

let rec prefix count = function
  | head :: rest when count > 0 -> head :: prefix (count - 1) rest
  | _ -> []

let take count list = if count < 0 then invalid_arg "List.take" else prefix count list

let rec take_while keep = function
  | head :: rest when keep head -> head :: take_while keep rest
  | _ -> []

let rec drop_while unwanted = function
  | head :: rest when unwanted head -> drop_while unwanted rest
  | list -> list

let rec partition_onto test yes no = function
  | [] -> (rev yes, rev no)
  | head :: rest ->
      if test head then partition_onto test (head :: yes) no rest
      else partition_onto test yes (head :: no) rest

let partition test list = partition_onto test [] [] list

let rec partition_map_onto f lefts rights = function
  | [] -> (rev lefts, rev rights)
  | head :: rest -> (
      match f head with
      | Either.Left left -> partition_map_onto f (left :: lefts) rights rest
      | Either.Right right -> partition_map_onto f lefts (right :: rights) rest)

let partition_map f list = partition_map_onto f [] [] list

(* Two lists in step. A difference in length is noticed only when the shorter one ends. *)

let rec fold_pairs caller f acc left right =
  match (left, right) with
  | a :: left, b :: right -> fold_pairs caller f (f acc a b) left right
  | [], [] -> acc
  | _ -> invalid_arg caller

let rec map_pairs caller f left right =
  match (left, right) with
  | a :: left, b :: right ->
      let image = f a b in
      image :: map_pairs caller f left right
  | [], [] -> []
  | _ -> invalid_arg caller

let fold_left2 f acc left right = fold_pairs "List.fold_left2" f acc left right
let iter2 f left right = fold_pairs "List.iter2" (fun () a b -> f a b) () left right [@nontail]
let map2 f left right = map_pairs "List.map2" f left right
let combine left right = map_pairs "List.combine" (fun a b -> (a, b)) left right

let rev_map2 f left right =
  fold_pairs "List.rev_map2" (fun images a b -> f a b :: images) [] left right [@nontail]

let split pairs = (map fst pairs, map snd pairs)

let rec fold_right2 f left right acc =
  match (left, right) with
  | a :: left, b :: right -> f a b (fold_right2 f left right acc)
  | [], [] -> acc
  | _ -> invalid_arg "List.fold_right2"

let rec some_pair_gives caller wanted test left right =
  match (left, right) with
  | a :: left, b :: right ->
      (test a b : bool) = wanted || some_pair_gives caller wanted test left right
  | [], [] -> false
  | _ -> invalid_arg caller

let exists2 test left right = some_pair_gives "List.exists2" true test left right
let for_all2 test left right = not (some_pair_gives "List.for_all2" false test left right)

let rec equal same left right =
  match (left, right) with
  | a :: left, b :: right -> same a b && equal same left right
  | _ -> is_empty left && is_empty right

(* Searching *)

let rec for_all test = function [] -> true | head :: rest -> test head && for_all test rest
let rec exists test = function [] -> false | head :: rest -> test head || exists test rest

let rec mem wanted = function
  | [] -> false
  | head :: rest -> compare head wanted = 0 || mem wanted rest

let rec memq wanted = function [] -> false | head :: rest -> head == wanted || memq wanted rest

let rec find test = function
  | [] -> raise Not_found
  | head :: rest -> if test head then head else find test rest

let rec find_opt test = function
  | [] -> None
  | head :: rest -> if test head then Some head else find_opt test rest

let rec find_from index f = function
  | [] -> None
  | head :: rest -> ( match f index head with None -> find_from (index + 1) f rest | found -> found)

let find_mapi f list = find_from 0 f list
let find_map f list = find_from 0 (fun _ element -> f element) list [@nontail]

let find_index test list =
  find_from 0 (fun index element -> if test element then Some index else None) list [@nontail]

(* Association lists *)

let rec from_equal_key key = function
  | (other, _) :: rest when compare other key <> 0 -> from_equal_key key rest
  | pairs -> pairs

let rec from_same_key key = function
  | (other, _) :: rest when other != key -> from_same_key key rest
  | pairs -> pairs

let first_data = function (_, data) :: _ -> data | [] -> raise Not_found
let first_data_opt = function (_, data) :: _ -> Some data | [] -> None
let assoc key pairs = first_data (from_equal_key key pairs)
let assq key pairs = first_data (from_same_key key pairs)
let assoc_opt key pairs = first_data_opt (from_equal_key key pairs)
let assq_opt key pairs = first_data_opt (from_same_key key pairs)
let mem_assoc key pairs = not (is_empty (from_equal_key key pairs))
let mem_assq key pairs = not (is_empty (from_same_key key pairs))

(* [cell] is a suffix of [list]. *)
let rec without_cell cell list =
  match list with
  | [] -> []
  | head :: rest -> if list == cell then rest else head :: without_cell cell rest

let remove_assoc key pairs = without_cell (from_equal_key key pairs) pairs
let remove_assq key pairs = without_cell (from_same_key key pairs) pairs

(* Sorting is a top-down merge sort. A merge conses onto its result, which reverses it, so the
   halves of a rising run are sorted falling, and the other way round. *)

let[@inline] goes_first rising order = (order <= 0) = rising

let rec merge_reversed order rising left right acc =
  match (left, right) with
  | a :: left_rest, b :: right_rest ->
      if goes_first rising (order a b) then merge_reversed order rising left_rest right (a :: acc)
      else merge_reversed order rising left right_rest (b :: acc)
  | [], rest | rest, [] -> rev_append rest acc

let merge order left right = rev (merge_reversed order true left right [])

let sort_three order rising a b c =
  let[@inline] before x y = goes_first rising (order x y) in
  if before a b then
    if before b c then [ a; b; c ] else if before a c then [ a; c; b ] else [ c; a; b ]
  else if before a c then [ b; a; c ]
  else if before b c then [ b; c; a ]
  else [ c; b; a ]

(* Sorts the first [count] elements, at least two, and also returns the others. *)
let rec sort_prefix order rising count list =
  match list with
  | a :: b :: rest when count = 2 ->
      ((if goes_first rising (order a b) then [ a; b ] else [ b; a ]), rest)
  | a :: b :: c :: rest when count = 3 -> (sort_three order rising a b c, rest)
  | _ ->
      let half = count / 2 in
      let left, rest = sort_prefix order (not rising) half list in
      let right, rest = sort_prefix order (not rising) (count - half) rest in
      (merge_reversed order (not rising) left right [], rest)

let stable_sort order list =
  match list with [] | [ _ ] -> list | _ -> fst (sort_prefix order true (length list) list)

let sort = stable_sort
let fast_sort = stable_sort

let rec merge_distinct order rising left right acc =
  match (left, right) with
  | a :: left_rest, b :: right_rest ->
      let sign = order a b in
      if sign = 0 then merge_distinct order rising left_rest right_rest (a :: acc)
      else if goes_first rising sign then merge_distinct order rising left_rest right (a :: acc)
      else merge_distinct order rising left right_rest (b :: acc)
  | [], rest | rest, [] -> rev_append rest acc

let distinct_two order rising a b =
  let sign = order a b in
  if sign = 0 then [ a ] else if goes_first rising sign then [ a; b ] else [ b; a ]

let distinct_three order rising a b c =
  let sign = order a b in
  if sign = 0 then distinct_two order rising b c
  else
    let low, high = if goes_first rising sign then (a, b) else (b, a) in
    let sign = order high c in
    if sign = 0 then [ low; high ]
    else if goes_first rising sign then [ low; high; c ]
    else distinct_two order rising low c @ [ high ]

let rec distinct_prefix order rising count list =
  match list with
  | a :: b :: rest when count = 2 -> (distinct_two order rising a b, rest)
  | a :: b :: c :: rest when count = 3 -> (distinct_three order rising a b c, rest)
  | _ ->
      let half = count / 2 in
      let left, rest = distinct_prefix order (not rising) half list in
      let right, rest = distinct_prefix order (not rising) (count - half) rest in
      (merge_distinct order (not rising) left right [], rest)

let sort_uniq order list =
  match list with [] | [ _ ] -> list | _ -> fst (distinct_prefix order true (length list) list)

let rec compare order left right =
  match (left, right) with
  | a :: left, b :: right -> ( match order a b with 0 -> compare order left right | sign -> sign)
  | _ -> compare_lengths left right

(* Sequences *)

let rec to_seq list () =
  match list with [] -> Seq.Nil | head :: rest -> Seq.Cons (head, to_seq rest)

let rec of_seq sequence =
  match sequence () with Seq.Nil -> [] | Seq.Cons (head, rest) -> head :: of_seq rest
