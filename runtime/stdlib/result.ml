type ('a, 'e) t = ('a, 'e) result = Ok of 'a | Error of 'e

let ok x = Ok x
let error e = Error e
let is_ok = function Ok _ -> true | Error _ -> false
let is_error result = not (is_ok result)
let value result ~default = match result with Ok x -> x | Error _ -> default
let get_ok = function Ok x -> x | Error _ -> invalid_arg "result is Error _"
let get_error = function Error e -> e | Ok _ -> invalid_arg "result is Ok _"
let bind result f = match result with Ok x -> f x | Error _ as failed -> failed
let join result = bind result (fun inner -> inner)
let map f = function Ok x -> Ok (f x) | Error _ as failed -> failed
let map_error f = function Error e -> Error (f e) | Ok _ as fine -> fine
let fold ~ok ~error = function Ok x -> ok x | Error e -> error e
let iter f result = fold ~ok:f ~error:ignore result
let iter_error f result = fold ~ok:ignore ~error:f result

let equal ~ok ~error a b =
  match (a, b) with Ok a, Ok b -> ok a b | Error a, Error b -> error a b | _ -> false

let compare ~ok ~error a b =
  match (a, b) with
  | Ok a, Ok b -> ok a b
  | Error a, Error b -> error a b
  | _ -> if is_ok a then -1 else 1

let to_option = function Ok x -> Some x | Error _ -> None
let to_list = function Ok x -> [ x ] | Error _ -> []
let to_seq = function Ok x -> Seq.return x | Error _ -> Seq.empty
