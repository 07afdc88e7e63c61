type ('a, 'b) t = Left of 'a | Right of 'b

let left x = Left x
let right x = Right x
let is_left = function Left _ -> true | Right _ -> false
let is_right either = not (is_left either)
let find_left = function Left x -> Some x | Right _ -> None
let find_right = function Right x -> Some x | Left _ -> None
let map_left f = function Left x -> Left (f x) | Right x -> Right x
let map_right f = function Right x -> Right (f x) | Left x -> Left x
let map ~left ~right = function Left x -> Left (left x) | Right x -> Right (right x)
let fold ~left ~right = function Left x -> left x | Right x -> right x
let iter = fold
let for_all = fold

let equal ~left ~right a b =
  match (a, b) with Left a, Left b -> left a b | Right a, Right b -> right a b | _ -> false

let compare ~left ~right a b =
  match (a, b) with
  | Left a, Left b -> left a b
  | Right a, Right b -> right a b
  | _ -> if is_left a then -1 else 1
