(* One item of each sort, whose inferred signature is in items.expected. *)
type ('a, 'b) t = A of 'a * int | B of { x : 'b; mutable y : int list } and u = private int
type _ g = I : int g | P : 'a g * 'b g -> ('a * 'b) g
type 'p first = 'a constraint 'p = 'a * _
type r = { f : 'a. 'a -> 'a; g : string @@ global }
exception E of string
type e = .. type e += X of int
let f ?(x = 1) ~y z = x + y + z
let g = function `A -> 1 | `B n -> n
let rec h = function `N -> 0 | `C t -> h t
let k (x @ local) = String.length x
let pick (type a : float64) (x : a) = x
let ( +! ) a b = a + b
module type S = sig type +'a t type q : immediate module N : sig end end
module F (X : S) () = struct include X end
module L = List
let p = (module Int : Set.OrderedType with type t = int)
