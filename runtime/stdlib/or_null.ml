(* Optional values that take no block. *)

type 'a t = 'a or_null

let null = Null
let this x = This x
let is_null = function Null -> true | This _ -> false
let is_this = function Null -> false | This _ -> true
let value maybe ~default = match maybe with Null -> default | This x -> x
let get = function Null -> invalid_arg "Or_null.get" | This x -> x
let bind maybe f = match maybe with Null -> Null | This x -> f x
let map f = function Null -> Null | This x -> This (f x)
let fold ~null ~this = function Null -> null | This x -> this x
let iter f = function Null -> () | This x -> f x
let to_option = function Null -> None | This x -> Some x
let of_option = function None -> Null | Some x -> This x
let to_list = function Null -> [] | This x -> [ x ]
let equal same a b = Option.equal same (to_option a) (to_option b)
let compare order a b = Option.compare order (to_option a) (to_option b)
