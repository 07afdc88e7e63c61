(* The trees of Map, without the word that each node would spend on data. *)

include Internal_set_intf

(* What needs no order on the elements. *)
module Tree = struct
  type 'a tree = Leaf | Fork of 'a tree * 'a * 'a tree * int

  let empty = Leaf
  let is_empty = function Leaf -> true | Fork _ -> false
  let singleton x = Fork (Leaf, x, Leaf, 1)
  let[@inline] height = function Leaf -> 0 | Fork (_, _, _, height) -> height
  let[@inline] fork left x right = Fork (left, x, right, 1 + max (height left) (height right))

  let[@inline never] rotate left x right =
    match (left, right) with
    | Fork (outer, y, Fork (a, z, b, inner), h), _ when h > height right && inner > height outer ->
        fork (fork outer y a) z (fork b x right)
    | Fork (outer, y, inner, h), _ when h > height right -> fork outer y (fork inner x right)
    | _, Fork (Fork (a, z, b, inner), y, outer, _) when inner > height outer ->
        fork (fork left x a) z (fork b y outer)
    | _, Fork (inner, y, outer, _) -> fork (fork left x inner) y outer
    | _, Leaf -> fork left x right

  (* The heights differ by at most three. *)
  let[@inline] balance left x right =
    if abs (height left - height right) > 2 then rotate left x right else fork left x right

  (* The heights are arbitrary. *)
  let rec join left x right =
    match (left, right) with
    | Fork (a, y, b, h), _ when is_empty right || h > height right + 2 ->
        balance a y (join b x right)
    | _, Fork (a, y, b, h) when is_empty left || h > height left + 2 -> balance (join left x a) y b
    | _ -> fork left x right

  let rec leftmost = function Fork ((Fork _ as left), _, _, _) -> leftmost left | tree -> tree
  let rec rightmost = function Fork (_, _, (Fork _ as right), _) -> rightmost right | tree -> tree
  let[@inline] root = function Fork (_, x, _, _) -> x | Leaf -> raise Not_found
  let[@inline] root_opt = function Fork (_, x, _, _) -> Some x | Leaf -> None
  let min_elt tree = root (leftmost tree)
  let min_elt_opt tree = root_opt (leftmost tree)
  let max_elt tree = root (rightmost tree)
  let max_elt_opt tree = root_opt (rightmost tree)
  let choose = min_elt
  let choose_opt = min_elt_opt

  let rec without_first = function
    | Leaf -> Leaf
    | Fork (left, x, right, _) ->
        if is_empty left then right else balance (without_first left) x right

  (* Puts two trees together, with the second's first element between them. *)
  let[@inline] glue combine left right =
    if is_empty left then right
    else if is_empty right then left
    else combine left (min_elt right) (without_first right)

  let without_root left right = glue balance left right
  let join_if kept left x right = if kept then join left x right else glue join left right

  (* Looks for the first element that passes the test, or for the last. *)
  let rec boundary ~first test best = function
    | Leaf -> best
    | Fork (left, x, right, _) as tree ->
        let passed : bool = test x in
        boundary ~first test (if passed then tree else best)
          (if passed = first then left else right)

  let find_first test tree = root (boundary ~first:true test Leaf tree)
  let find_first_opt test tree = root_opt (boundary ~first:true test Leaf tree)
  let find_last test tree = root (boundary ~first:false test Leaf tree)
  let find_last_opt test tree = root_opt (boundary ~first:false test Leaf tree)

  let rec fold f tree acc =
    match tree with Leaf -> acc | Fork (left, x, right, _) -> fold f right (f x (fold f left acc))

  let iter f tree = fold (fun x () -> f x) tree () [@nontail]
  let cardinal tree = fold (fun _ count -> count + 1) tree 0

  let rec elements_onto later = function
    | Leaf -> later
    | Fork (left, x, right, _) -> elements_onto (x :: elements_onto later right) left

  let elements tree = elements_onto [] tree
  let to_list = elements

  let rec exists test = function
    | Leaf -> false
    | Fork (left, x, right, _) -> test x || exists test left || exists test right

  let for_all test tree = not (exists (fun x -> not (test x)) tree)

  let rec filter keep = function
    | Leaf -> Leaf
    | Fork (left, x, right, _) as tree ->
        let new_left = filter keep left in
        let kept = keep x in
        let new_right = filter keep right in
        if kept && new_left == left && new_right == right then tree
        else join_if kept new_left x new_right

  let rec partition test = function
    | Leaf -> (Leaf, Leaf)
    | Fork (left, x, right, _) ->
        let left_yes, left_no = partition test left in
        let passed = test x in
        let right_yes, right_no = partition test right in
        (join_if passed left_yes x right_yes, join_if (not passed) left_no x right_no)

  (* A tree of the first [count] elements of a sorted list, and the others. *)
  let rec of_sorted count list =
    match (count, list) with
    | 0, _ -> (Leaf, list)
    | _ -> (
        match of_sorted (count / 2) list with
        | left, [] -> (left, [])
        | left, x :: rest ->
            let right, rest = of_sorted (count - (count / 2) - 1) rest in
            (fork left x right, rest))

  (* What a walk has yet to visit: an element, the subtree beyond it, and the rest. *)
  type 'a agenda = Done | Next of 'a * 'a tree * 'a agenda

  let rec from_lowest tree later =
    match tree with Leaf -> later | Fork (l, x, r, _) -> from_lowest l (Next (x, r, later))

  let rec from_highest tree later =
    match tree with Leaf -> later | Fork (l, x, r, _) -> from_highest r (Next (x, l, later))

  let rec walk descend agenda () =
    match agenda with
    | Done -> Seq.Nil
    | Next (x, beyond, later) -> Seq.Cons (x, walk descend (descend beyond later))

  let to_seq tree = walk from_lowest (from_lowest tree Done)
  let to_rev_seq tree = walk from_highest (from_highest tree Done)
end

module Make (Element : OrderedType) = struct
  include Tree

  type elt = Element.t
  type t = elt tree

  let rec locate wanted = function
    | Leaf -> Leaf
    | Fork (left, x, right, _) as tree ->
        let sign = Element.compare wanted x in
        if sign = 0 then tree else locate wanted (if sign < 0 then left else right)

  let find x tree = root (locate x tree)
  let find_opt x tree = root_opt (locate x tree)
  let mem x tree = not (is_empty (locate x tree))

  let rec set_presence present wanted tree =
    match tree with
    | Leaf -> if present then singleton wanted else Leaf
    | Fork (left, x, right, h) ->
        let sign = Element.compare wanted x in
        if sign = 0 then if present then tree else without_root left right
        else if sign < 0 then
          let edited = set_presence present wanted left in
          if edited == left then tree
          else if height edited = height left then Fork (edited, x, right, h)
          else balance edited x right
        else
          let edited = set_presence present wanted right in
          if edited == right then tree
          else if height edited = height right then Fork (left, x, edited, h)
          else balance left x edited

  let add x tree = set_presence true x tree
  let remove x tree = set_presence false x tree

  let rec split wanted = function
    | Leaf -> (Leaf, false, Leaf)
    | Fork (left, x, right, _) -> (
        match Element.compare wanted x with
        | 0 -> (left, true, right)
        | sign ->
            let below, found, above = split wanted (if sign < 0 then left else right) in
            if sign < 0 then (below, found, join above x right)
            else (join left x below, found, above))

  let rec union first second =
    match (first, second) with
    | Leaf, tree | tree, Leaf -> tree
    | _, Fork (_, x, _, 1) -> add x first
    | Fork (_, x, _, 1), _ -> add x second
    | Fork (left, x, right, h), _ when h >= height second ->
        let below, _, above = split x second in
        join (union left below) x (union right above)
    | _, Fork (left, x, right, _) ->
        let below, _, above = split x first in
        join (union below left) x (union above right)

  (* The elements of [first] that are in [second], or those that are not. *)
  let rec select ~common first second =
    match (first, second) with
    | Leaf, _ -> Leaf
    | _, Leaf -> if common then Leaf else first
    | Fork (_, x, _, 1), _ -> if mem x second = common then first else Leaf
    | Fork (left, x, right, _), _ ->
        let below, found, above = split x second in
        join_if (found = common) (select ~common left below) x (select ~common right above)

  let inter first second = select ~common:true first second
  let diff first second = select ~common:false first second

  let rec disjoint first second =
    match (first, second) with
    | Leaf, _ | _, Leaf -> true
    | Fork (_, x, _, 1), _ -> not (mem x second)
    | Fork (left, x, right, _), _ ->
        let below, found, above = split x second in
        (not found) && disjoint left below && disjoint right above

  let rec subset first second =
    match (first, second) with
    | Leaf, _ -> true
    | _, Leaf -> false
    | Fork (left, x, right, h), Fork (below, y, above, _) ->
        let sign = Element.compare x y in
        if sign = 0 then subset left below && subset right above
        else if sign < 0 then subset (Fork (left, x, Leaf, h)) below && subset right second
        else subset (Fork (Leaf, x, right, h)) above && subset left second

  let rec compare_agendas first second =
    match (first, second) with
    | Next (x, beyond_x, after_x), Next (y, beyond_y, after_y) -> (
        match Element.compare x y with
        | 0 -> compare_agendas (from_lowest beyond_x after_x) (from_lowest beyond_y after_y)
        | sign -> sign)
    | _ -> compare (second == Done) (first == Done)

  let compare first second = compare_agendas (from_lowest first Done) (from_lowest second Done)
  let equal first second = compare first second = 0

  (* A function given to [map] need not keep the order. *)
  let join_unordered left x right =
    let in_order =
      (is_empty left || Element.compare (max_elt left) x < 0)
      && (is_empty right || Element.compare x (min_elt right) < 0)
    in
    if in_order then join left x right else union left (add x right)

  let rec filter_map f = function
    | Leaf -> Leaf
    | Fork (left, x, right, _) as tree -> (
        let new_left = filter_map f left in
        let image = f x in
        let new_right = filter_map f right in
        match image with
        | None -> glue join_unordered new_left new_right
        | Some y when y == x && new_left == left && new_right == right -> tree
        | Some y -> join_unordered new_left y new_right)

  let map f tree = filter_map (fun x -> Some (f x)) tree

  let rec from_element lowest tree later =
    match tree with
    | Leaf -> later
    | Fork (_, x, right, _) when Element.compare x lowest < 0 -> from_element lowest right later
    | Fork (left, x, right, _) -> from_element lowest left (Next (x, right, later))

  let to_seq_from lowest tree = walk from_lowest (from_element lowest tree Done)
  let add_to tree x = add x tree
  let add_seq items tree = Seq.fold_left add_to tree items
  let of_seq items = add_seq items Leaf

  let of_list list =
    if List.compare_length_with list 5 <= 0 then List.fold_left add_to Leaf list
    else
      let sorted = List.sort_uniq Element.compare list in
      fst (of_sorted (List.length sorted) sorted)
end
