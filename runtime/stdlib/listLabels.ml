(* List with labelled arguments. *)

include List

let compare_length_with x ~len = compare_length_with x len
let init ~len ~f = init len f
let equal ~eq a b = equal eq a b
let compare ~cmp a b = compare cmp a b
let iter ~f x = iter f x
let iteri ~f x = iteri f x
let map ~f x = map f x
let mapi ~f x = mapi f x
let rev_map ~f x = rev_map f x
let filter_map ~f x = filter_map f x
let concat_map ~f x = concat_map f x
let fold_left_map ~f ~init x = fold_left_map f init x
let fold_left ~f ~init x = fold_left f init x
let fold_right ~f x ~init = fold_right f x init
let iter2 ~f a b = iter2 f a b
let map2 ~f a b = map2 f a b
let rev_map2 ~f a b = rev_map2 f a b
let fold_left2 ~f ~init a b = fold_left2 f init a b
let fold_right2 ~f a b ~init = fold_right2 f a b init
let for_all ~f x = for_all f x
let exists ~f x = exists f x
let for_all2 ~f a b = for_all2 f a b
let exists2 ~f a b = exists2 f a b
let mem x ~set = mem x set
let memq x ~set = memq x set
let find ~f x = find f x
let find_opt ~f x = find_opt f x
let find_index ~f x = find_index f x
let find_map ~f x = find_map f x
let find_mapi ~f x = find_mapi f x
let filter ~f x = filter f x
let find_all ~f x = find_all f x
let filteri ~f x = filteri f x
let take_while ~f x = take_while f x
let drop_while ~f x = drop_while f x
let partition ~f x = partition f x
let partition_map ~f x = partition_map f x
let mem_assoc x ~map = mem_assoc x map
let mem_assq x ~map = mem_assq x map
let sort ~cmp x = sort cmp x
let stable_sort ~cmp x = stable_sort cmp x
let fast_sort ~cmp x = fast_sort cmp x
let sort_uniq ~cmp x = sort_uniq cmp x
let merge ~cmp a b = merge cmp a b
