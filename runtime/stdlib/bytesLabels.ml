(* Bytes with labelled arguments. *)

include Bytes

let init x ~f = init x f
let sub x ~pos ~len = sub x pos len
let sub_string x ~pos ~len = sub_string x pos len
let extend x ~left ~right = extend x left right
let fill a ~pos ~len b = fill a pos len b
let blit ~src ~src_pos ~dst ~dst_pos ~len = blit src src_pos dst dst_pos len
let blit_string ~src ~src_pos ~dst ~dst_pos ~len = blit_string src src_pos dst dst_pos len
let concat ~sep x = concat sep x
let iter ~f x = iter f x
let iteri ~f x = iteri f x
let map ~f x = map f x
let mapi ~f x = mapi f x
let fold_left ~f ~init x = fold_left f init x
let fold_right ~f x ~init = fold_right f x init
let for_all ~f x = for_all f x
let exists ~f x = exists f x
let split_on_char ~sep x = split_on_char sep x
let unsafe_blit ~src ~src_pos ~dst ~dst_pos ~len = unsafe_blit src src_pos dst dst_pos len
let unsafe_blit_string ~src ~src_pos ~dst ~dst_pos ~len
  = unsafe_blit_string src src_pos dst dst_pos len
let unsafe_fill a ~pos ~len b = unsafe_fill a pos len b
