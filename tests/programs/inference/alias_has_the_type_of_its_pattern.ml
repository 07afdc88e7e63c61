(* A variable bound with `as` has the most general type of what the pattern matches. *)
type small = [ `One | `Two ]

let widen : (int, string) result -> (float, string) result = function
  | Ok n -> Ok (float n)
  | Error _ as failure -> failure

let name : small -> string = function `One -> "one" | `Two -> "two"
let describe = function #small as tag -> name tag | `Many -> "many"

let () =
  (match widen (Error "none") with Ok x -> print_float x | Error text -> print_endline text);
  print_endline (describe `Two ^ " " ^ describe `Many)
