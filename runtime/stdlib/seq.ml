type 'a t = unit -> 'a node
and +'a node = Nil | Cons of 'a * 'a t

(* Consumers *)

let is_empty items = match items () with Nil -> true | Cons _ -> false
let uncons items = match items () with Nil -> None | Cons (head, rest) -> Some (head, rest)

let rec fold_left f acc items =
  match items () with Nil -> acc | Cons (head, rest) -> fold_left f (f acc head) rest

let rec fold_from index f acc items =
  match items () with
  | Nil -> acc
  | Cons (head, rest) -> fold_from (index + 1) f (f acc index head) rest

let fold_lefti f acc items = fold_from 0 f acc items
let length items = fold_left (fun count _ -> count + 1) 0 items
let iter f items = fold_left (fun () item -> f item) () items [@nontail]
let iteri f items = fold_from 0 (fun () index item -> f index item) () items [@nontail]

let rec for_all test items =
  match items () with Nil -> true | Cons (head, rest) -> test head && for_all test rest

let rec exists test items =
  match items () with Nil -> false | Cons (head, rest) -> test head || exists test rest

let rec find_from index f items =
  match items () with
  | Nil -> None
  | Cons (head, rest) -> (
      match f index head with None -> find_from (index + 1) f rest | found -> found)

let find_mapi f items = find_from 0 f items
let find_map f items = find_from 0 (fun _ item -> f item) items [@nontail]

let find test items =
  find_from 0 (fun _ item -> if test item then Some item else None) items [@nontail]

let find_index test items =
  find_from 0 (fun index item -> if test item then Some index else None) items [@nontail]

(* Consumers of two sequences. Most leave the second alone once the first has ended. *)

let rec fold_left2 f acc left right =
  match left () with
  | Nil -> acc
  | Cons (a, left) -> (
      match right () with Nil -> acc | Cons (b, right) -> fold_left2 f (f acc a b) left right)

let iter2 f left right = fold_left2 (fun () a b -> f a b) () left right [@nontail]

let rec exists2 test left right =
  match left () with
  | Nil -> false
  | Cons (a, left) -> (
      match right () with Nil -> false | Cons (b, right) -> test a b || exists2 test left right)

let for_all2 test left right = not (exists2 (fun a b -> not (test a b)) left right)

let rec compare order left right =
  let first = left () in
  match (first, right ()) with
  | Cons (a, left), Cons (b, right) -> (
      match order a b with 0 -> compare order left right | sign -> sign)
  | Nil, Nil -> 0
  | Nil, Cons _ -> -1
  | Cons _, Nil -> 1

let equal same left right = compare (fun a b -> if same a b then 0 else 1) left right = 0

(* Producers *)

let empty () = Nil
let cons head rest () = Cons (head, rest)
let return item () = Cons (item, empty)
let rec ints first () = Cons (first, ints (first + 1))
let rec repeat item () = Cons (item, repeat item)
let rec forever f () = Cons (f (), forever f)

let rec init_from index count f () =
  if index = count then Nil else Cons (f index, init_from (index + 1) count f)

let init count f = if count < 0 then invalid_arg "Seq.init" else init_from 0 count f

let rec unfold step state () =
  match step state with None -> Nil | Some (item, state) -> Cons (item, unfold step state)

let rec iterate_after f previous () =
  let item = f previous in
  Cons (item, iterate_after f item)

let iterate f first = cons first (iterate_after f first)

let rec of_dispenser next () =
  match next () with None -> Nil | Some x -> Cons (x, of_dispenser next)

let to_dispenser items =
  let remaining = ref items in
  fun () ->
    match !remaining () with
    | Nil -> None
    | Cons (head, rest) ->
        remaining := rest;
        Some head

(* Transformers *)

let rec append front back () =
  match front () with Nil -> back () | Cons (head, rest) -> Cons (head, append rest back)

let rec endlessly items () = append items (endlessly items) ()

let cycle items () =
  match items () with Nil -> Nil | Cons (head, rest) -> Cons (head, append rest (endlessly items))

let rec map f items () =
  match items () with Nil -> Nil | Cons (head, rest) -> Cons (f head, map f rest)

let rec map_from index f items () =
  match items () with
  | Nil -> Nil
  | Cons (head, rest) -> Cons (f index head, map_from (index + 1) f rest)

let mapi f items = map_from 0 f items

let rec filter keep items () =
  match items () with
  | Nil -> Nil
  | Cons (head, rest) -> if keep head then Cons (head, filter keep rest) else filter keep rest ()

let rec filter_map f items () =
  match items () with
  | Nil -> Nil
  | Cons (head, rest) -> (
      match f head with None -> filter_map f rest () | Some x -> Cons (x, filter_map f rest))

(* What is left of the current inner sequence, then the images of the outer one. *)
let rec flatten_after inner f outer () =
  match inner () with
  | Cons (head, rest) -> Cons (head, flatten_after rest f outer)
  | Nil -> flat_map f outer ()

and flat_map f outer () =
  match outer () with Nil -> Nil | Cons (head, rest) -> flatten_after (f head) f rest ()

let concat_map = flat_map
let concat nested = flat_map (fun inner -> inner) nested

let rec scan_after f acc items () =
  match items () with
  | Nil -> Nil
  | Cons (head, rest) ->
      let acc = f acc head in
      Cons (acc, scan_after f acc rest)

let scan f acc items = cons acc (scan_after f acc items)

let rec prefix count items () =
  if count = 0 then Nil
  else match items () with Nil -> Nil | Cons (head, rest) -> Cons (head, prefix (count - 1) rest)

let take count items = if count < 0 then invalid_arg "Seq.take" else prefix count items

let rec suffix count items () =
  match items () with Cons (_, rest) when count > 0 -> suffix (count - 1) rest () | node -> node

let drop count items =
  if count < 0 then invalid_arg "Seq.drop" else if count = 0 then items else suffix count items

let rec take_while keep items () =
  match items () with
  | Cons (head, rest) when keep head -> Cons (head, take_while keep rest)
  | _ -> Nil

let rec drop_while unwanted items () =
  match items () with
  | Cons (head, rest) when unwanted head -> drop_while unwanted rest ()
  | node -> node

let rec group same items () =
  match items () with
  | Nil -> Nil
  | Cons (head, rest) ->
      Cons (cons head (take_while (same head) rest), group same (drop_while (same head) rest))

let rec guard_nodes guard items =
  guard (fun () ->
      match items () with Nil -> Nil | Cons (head, rest) -> Cons (head, guard_nodes guard rest))

let remembered compute =
  let node = lazy (compute ()) in
  fun () -> Internal.force node

let memoize items = guard_nodes remembered items

exception Forced_twice

let only_once compute =
  let fresh = Atomic.make true in
  fun () -> if Atomic.exchange fresh false then compute () else raise Forced_twice

let once items = guard_nodes only_once items

(* Combining and splitting *)

let rec map2 f left right () =
  match left () with
  | Nil -> Nil
  | Cons (a, left) -> (
      match right () with Nil -> Nil | Cons (b, right) -> Cons (f a b, map2 f left right))

let zip left right = map2 (fun a b -> (a, b)) left right

let rec interleave first second () =
  match first () with Nil -> second () | Cons (head, rest) -> Cons (head, interleave second rest)

let rec merge_nodes order left right =
  match (left, right) with
  | Nil, node | node, Nil -> node
  | Cons (a, left_rest), Cons (b, right_rest) ->
      if order a b <= 0 then Cons (a, fun () -> merge_nodes order (left_rest ()) right)
      else Cons (b, fun () -> merge_nodes order left (right_rest ()))

let sorted_merge order left right () =
  let first = left () in
  merge_nodes order first (right ())

let unzip pairs = (map fst pairs, map snd pairs)
let split = unzip
let partition test items = (filter test items, filter (fun item -> not (test item)) items)

let partition_map f items =
  let side pick = filter_map (fun item -> pick (f item)) items in
  (side Either.find_left, side Either.find_right)

let heads_and_tails rows = unzip (filter_map uncons rows)

let rec transpose rows () =
  let heads, tails = heads_and_tails rows in
  if is_empty heads then Nil else Cons (heads, transpose tails)

(* Each diagonal takes one element from a new row, then one from each row already begun. *)
let rec diagonals begun rows () =
  match rows () with
  | Nil -> transpose begun ()
  | Cons (row, rows) -> (
      let heads, tails = heads_and_tails begun in
      match row () with
      | Nil -> Cons (heads, diagonals tails rows)
      | Cons (head, rest) -> Cons (cons head heads, diagonals (cons rest tails) rows))

let map_product f left right = concat (diagonals empty (map (fun a -> map (f a) right) left))
let product left right = map_product (fun a b -> (a, b)) left right
