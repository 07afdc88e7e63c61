(* AVL trees whose sibling heights differ by at most two. Programs can observe a tree's shape, in
   the order of calls and through polymorphic comparison, so the rules for rebalancing are fixed.
   An operation that changes nothing returns the very tree that it was given. *)

include Internal_map_intf

(* What needs no order on the keys. *)
module Tree = struct
  type ('k, 'v) tree = Leaf | Fork of ('k, 'v) tree * 'k * 'v * ('k, 'v) tree * int

  let empty = Leaf
  let is_empty = function Leaf -> true | Fork _ -> false
  let singleton key data = Fork (Leaf, key, data, Leaf, 1)
  let[@inline] height = function Leaf -> 0 | Fork (_, _, _, _, height) -> height

  let[@inline] fork left key data right =
    Fork (left, key, data, right, 1 + max (height left) (height right))

  let[@inline never] rotate left key data right =
    match (left, right) with
    | Fork (outer, k, v, inner, h), _ when h > height right -> (
        match inner with
        | Fork (a, middle, m, b, h) when h > height outer ->
            fork (fork outer k v a) middle m (fork b key data right)
        | _ -> fork outer k v (fork inner key data right))
    | _, Fork (inner, k, v, outer, _) -> (
        match inner with
        | Fork (a, middle, m, b, h) when h > height outer ->
            fork (fork left key data a) middle m (fork b k v outer)
        | _ -> fork (fork left key data inner) k v outer)
    | _, Leaf -> fork left key data right

  (* The heights differ by at most three. *)
  let[@inline] balance left key data right =
    if abs (height left - height right) > 2 then rotate left key data right
    else fork left key data right

  (* The heights are arbitrary. *)
  let rec join left key data right =
    match (left, right) with
    | Fork (a, k, v, b, h), _ when is_empty right || h > height right + 2 ->
        balance a k v (join b key data right)
    | _, Fork (a, k, v, b, h) when is_empty left || h > height left + 2 ->
        balance (join left key data a) k v b
    | _ -> fork left key data right

  let rec leftmost = function Fork ((Fork _ as left), _, _, _, _) -> leftmost left | tree -> tree
  let rec rightmost = function
    | Fork (_, _, _, (Fork _ as right), _) -> rightmost right
    | tree -> tree

  let rec without_first = function
    | Leaf -> Leaf
    | Fork (Leaf, _, _, right, _) -> right
    | Fork (left, key, data, right, _) -> balance (without_first left) key data right

  (* Puts two trees together, with the second's first binding between them. *)
  let[@inline] glue combine left right =
    match leftmost right with
    | Leaf -> left
    | Fork _ when is_empty left -> right
    | Fork (_, key, data, _, _) -> combine left key data (without_first right)

  let without_root left right = glue balance left right

  let join_opt left key data right =
    match data with Some data -> join left key data right | None -> glue join left right

  let[@inline] root = function Fork (_, key, data, _, _) -> (key, data) | Leaf -> raise Not_found
  let[@inline] root_opt = function Fork (_, key, data, _, _) -> Some (key, data) | Leaf -> None
  let min_binding tree = root (leftmost tree)
  let min_binding_opt tree = root_opt (leftmost tree)
  let max_binding tree = root (rightmost tree)
  let max_binding_opt tree = root_opt (rightmost tree)
  let choose = min_binding
  let choose_opt = min_binding_opt

  let rec first_that test best = function
    | Leaf -> best
    | Fork (left, key, _, right, _) as tree ->
        if test key then first_that test tree left else first_that test best right

  let rec last_that test best = function
    | Leaf -> best
    | Fork (left, key, _, right, _) as tree ->
        if test key then last_that test tree right else last_that test best left

  let find_first test tree = root (first_that test Leaf tree)
  let find_first_opt test tree = root_opt (first_that test Leaf tree)
  let find_last test tree = root (last_that test Leaf tree)
  let find_last_opt test tree = root_opt (last_that test Leaf tree)

  let rec fold f tree acc =
    match tree with
    | Leaf -> acc
    | Fork (left, key, data, right, _) -> fold f right (f key data (fold f left acc))

  let iter f tree = fold (fun key data () -> f key data) tree () [@nontail]
  let cardinal tree = fold (fun _ _ count -> count + 1) tree 0

  let rec bindings_onto later = function
    | Leaf -> later
    | Fork (left, key, data, right, _) ->
        bindings_onto ((key, data) :: bindings_onto later right) left

  let bindings tree = bindings_onto [] tree
  let to_list = bindings

  let rec exists test = function
    | Leaf -> false
    | Fork (left, key, data, right, _) -> test key data || exists test left || exists test right

  let for_all test tree = not (exists (fun key data -> not (test key data)) tree)

  let rec mapi f = function
    | Leaf -> Leaf
    | Fork (left, key, data, right, height) ->
        let left = mapi f left in
        let data = f key data in
        Fork (left, key, data, mapi f right, height)

  let map f tree = mapi (fun _ data -> f data) tree [@nontail]

  let rec filter keep = function
    | Leaf -> Leaf
    | Fork (left, key, data, right, _) as tree ->
        let new_left = filter keep left in
        let kept = keep key data in
        let new_right = filter keep right in
        if not kept then glue join new_left new_right
        else if new_left == left && new_right == right then tree
        else join new_left key data new_right

  let rec filter_map f = function
    | Leaf -> Leaf
    | Fork (left, key, data, right, _) ->
        let left = filter_map f left in
        let data = f key data in
        join_opt left key data (filter_map f right)

  let rec partition test = function
    | Leaf -> (Leaf, Leaf)
    | Fork (left, key, data, right, _) ->
        let left_yes, left_no = partition test left in
        let yes, no = if test key data then (Some data, None) else (None, Some data) in
        let right_yes, right_no = partition test right in
        (join_opt left_yes key yes right_yes, join_opt left_no key no right_no)

  (* A walk in either direction keeps the forks whose bindings are yet to come, nearest first. *)
  let rec descend ~rising tree path =
    match tree with
    | Leaf -> path
    | Fork (left, _, _, right, _) -> descend ~rising (if rising then left else right) (tree :: path)

  let rec walk ~rising path () =
    match path with
    | Fork (left, key, data, right, _) :: above ->
        let path = descend ~rising (if rising then right else left) above in
        Seq.Cons ((key, data), fun () -> walk ~rising path ())
    | _ -> Seq.Nil

  let start tree = descend ~rising:true tree []
  let to_seq tree = walk ~rising:true (start tree)
  let to_rev_seq tree = walk ~rising:false (descend ~rising:false tree [])
end

module Make (Key : OrderedType) = struct
  include Tree

  type key = Key.t
  type 'a t = (key, 'a) tree

  let rec locate wanted = function
    | Leaf -> Leaf
    | Fork (left, key, _, right, _) as tree ->
        let sign = Key.compare wanted key in
        if sign = 0 then tree else locate wanted (if sign < 0 then left else right)

  let find key tree =
    match locate key tree with Fork (_, _, data, _, _) -> data | Leaf -> raise Not_found

  let find_opt key tree =
    match locate key tree with Fork (_, _, data, _, _) -> Some data | Leaf -> None

  let mem key tree = not (is_empty (locate key tree))

  (* Replaces the subtree that has [wanted] at its root, or the leaf where it belongs. A child that
     keeps its height spares a look at its sibling, which is seldom in the cache. *)
  let rec edit wanted change tree =
    match tree with
    | Leaf -> change tree
    | Fork (left, key, data, right, h) ->
        let sign = Key.compare wanted key in
        if sign = 0 then change tree
        else if sign < 0 then
          let edited = edit wanted change left in
          if edited == left then tree
          else if height edited = height left then Fork (edited, key, data, right, h)
          else balance edited key data right
        else
          let edited = edit wanted change right in
          if edited == right then tree
          else if height edited = height right then Fork (left, key, data, edited, h)
          else balance left key data edited

  let[@inline] bind_root key data = function
    | Leaf -> singleton key data
    | Fork (left, _, old, right, height) as tree ->
        if old == data then tree else Fork (left, key, data, right, height)

  let unbind_root = function Leaf -> Leaf | Fork (left, _, _, right, _) -> without_root left right
  let add key data tree = edit key (fun found -> bind_root key data found) tree
  let remove key tree = edit key unbind_root tree

  let update key f tree =
    let change found =
      match f (match found with Leaf -> None | Fork (_, _, data, _, _) -> Some data) with
      | Some data -> bind_root key data found
      | None -> unbind_root found
    in
    edit key change tree

  let add_to_list key element tree =
    update key (function None -> Some [ element ] | Some list -> Some (element :: list)) tree

  let rec split wanted = function
    | Leaf -> (Leaf, None, Leaf)
    | Fork (left, key, data, right, _) ->
        let sign = Key.compare wanted key in
        if sign = 0 then (left, Some data, right)
        else if sign < 0 then
          let below, found, above = split wanted left in
          (below, found, join above key data right)
        else
          let below, found, above = split wanted right in
          (join left key data below, found, above)

  let rec merge f first second =
    match (first, second) with
    | Fork (left, key, data, right, h), _ when h >= height second ->
        let below, other, above = split key second in
        join_opt (merge f left below) key (f key (Some data) other) (merge f right above)
    | _, Fork (left, key, data, right, _) ->
        let below, other, above = split key first in
        join_opt (merge f below left) key (f key other (Some data)) (merge f above right)
    | _, Leaf -> Leaf

  let rec union f first second =
    match (first, second) with
    | Leaf, tree | tree, Leaf -> tree
    | Fork (left, key, data, right, h), _ when h >= height second ->
        let below, other, above = split key second in
        let left = union f left below and right = union f right above in
        join_opt left key (match other with None -> Some data | Some v -> f key data v) right
    | _, Fork (left, key, data, right, _) ->
        let below, other, above = split key first in
        let left = union f below left and right = union f above right in
        join_opt left key (match other with None -> Some data | Some v -> f key v data) right

  let rec compare_paths order first second =
    match (first, second) with
    | Fork (_, k1, v1, right1, _) :: above1, Fork (_, k2, v2, right2, _) :: above2 ->
        let sign = match Key.compare k1 k2 with 0 -> order v1 v2 | sign -> sign in
        if sign <> 0 then sign
        else
          compare_paths order (descend ~rising:true right1 above1)
            (descend ~rising:true right2 above2)
    | _ -> List.compare_lengths first second

  let compare order first second = compare_paths order (start first) (start second)
  let equal same first second = compare (fun a b -> if same a b then 0 else 1) first second = 0

  let rec path_to lowest tree path =
    match tree with
    | Leaf -> path
    | Fork (left, key, _, right, _) ->
        if Key.compare key lowest < 0 then path_to lowest right path
        else path_to lowest left (tree :: path)

  let to_seq_from lowest tree = walk ~rising:true (path_to lowest tree [])
  let add_binding tree (key, data) = add key data tree
  let add_seq bindings tree = Seq.fold_left add_binding tree bindings
  let of_seq bindings = add_seq bindings Leaf
  let of_list bindings = List.fold_left add_binding Leaf bindings
end
