;; print_endline "an expression may come first"
;; let x = 2 in print_int x; print_newline ()
;; ;;
type +!'a t = | A of 'a [@doc "[ ] in a payload"] | B of { x : int; [@a.b [1; 2]] } [@@deriving show]
type nonrec 'a u = 'a t constraint 'a = int
type empty = |
type stack = [] | ( :: ) of int * stack
type _ witness = Int : int witness | Pair : 'a 'b. 'a witness * 'b witness -> ('a * 'b) witness
type colour = [ `Red | `Rgb of int * int ]
type point = { px : int; py : int }

module type S = sig type t val ( +! ) : t -> t -> t end
module type F = (X : S) () -> S with type t = X.t
module Twice : F = functor (X : S) () -> struct include X end
module M = Twice (struct type t = int let ( +! ) = ( + ) end) ()

let ( let+ ) x f = Option.map f x
let ( and+ ) a b = match a, b with Some a, Some b -> Some (a, b) | _ -> None
let rec depth = function [] -> 0 | ( :: ) (_, rest) -> 1 + depth rest
let rec size : type a. a witness -> int = function Int -> 1 | Pair (a, b) -> size a + size b
let area ?(scale : int = 1) ~(width : int) ?depth:(d = 1) ~height:h () : int = scale * width * h * d
let name = function #colour -> "colour" | `Other -> "other"
let shift { px : int; py = y; _ } = let py = y + 1 in { px; py : int; }

let () =
  let a = Some 1 and b = Some 2 and width = 3 in
  Printf.printf "%d %d %d %d %d %s %d\n"
    (Option.get (let+ a and+ b in a + b))
    (depth [ 1; 2; 3; ]) (size (Pair (Int, Int))) M.(1 +! 2)
    (area ~(width : int) ~height:2 ()) (name `Red) (shift { px = 1; py = 1 }).py;
  for _ = 2 downto 1 do print_char "ab".[1]; done;
  (fun[@inline] (type a) (x : a) : a -> x) print_newline ()
