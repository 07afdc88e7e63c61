type 'a t = 'a option = None | Some of 'a

let none = None
let some x = Some x
let is_some = function Some _ -> true | None -> false
let is_none option = not (is_some option)
let value option ~default = match option with Some x -> x | None -> default
let get = function Some x -> x | None -> invalid_arg "option is None"
let bind option f = match option with Some x -> f x | None -> None
let join option = value option ~default:None
let map f = function Some x -> Some (f x) | None -> None
let fold ~none ~some = function Some x -> some x | None -> none
let iter f option = fold ~none:() ~some:f option
let equal same a b = match (a, b) with Some a, Some b -> same a b | _ -> is_some a = is_some b

let compare order a b =
  match (a, b) with Some a, Some b -> order a b | _ -> compare (is_some a) (is_some b)

let to_result ~none = function Some x -> Ok x | None -> Error none
let to_list = function Some x -> [ x ] | None -> []
let to_seq = function Some x -> Seq.return x | None -> Seq.empty
