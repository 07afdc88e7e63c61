(* Array with labelled arguments. *)

include Array

let init x ~f = init x f
let make_matrix ~dimx ~dimy x = make_matrix dimx dimy x
let init_matrix ~dimx ~dimy ~f = init_matrix dimx dimy f
let sub x ~pos ~len = sub x pos len
let fill a ~pos ~len b = fill a pos len b
let blit ~src ~src_pos ~dst ~dst_pos ~len = blit src src_pos dst dst_pos len
let iter ~f x = iter f x
let iteri ~f x = iteri f x
let map ~f x = map f x
let map_inplace ~f x = map_inplace f x
let mapi ~f x = mapi f x
let mapi_inplace ~f x = mapi_inplace f x
let fold_left ~f ~init x = fold_left f init x
let fold_left_map ~f ~init x = fold_left_map f init x
let fold_right ~f x ~init = fold_right f x init
let iter2 ~f a b = iter2 f a b
let map2 ~f a b = map2 f a b
let for_all ~f x = for_all f x
let exists ~f x = exists f x
let for_all2 ~f a b = for_all2 f a b
let exists2 ~f a b = exists2 f a b
let mem x ~set = mem x set
let memq x ~set = memq x set
let find_opt ~f x = find_opt f x
let find_index ~f x = find_index f x
let find_map ~f x = find_map f x
let find_mapi ~f x = find_mapi f x
let sort ~cmp x = sort cmp x
let stable_sort ~cmp x = stable_sort cmp x
let fast_sort ~cmp x = fast_sort cmp x
