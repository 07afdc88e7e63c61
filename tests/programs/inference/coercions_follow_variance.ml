(* A coercion widens variants under covariant constructors and opens private abbreviations. *)
type leaf = [ `Leaf of int ]
type tree = [ leaf | `Pair of tree * tree ]

module Age : sig type t = private int val make : int -> t end = struct
  type t = int

  let make = abs
end

let rec total : tree -> int = function `Leaf n -> n | `Pair (a, b) -> total a + total b
let leaves : leaf list = [ `Leaf 1; `Leaf 2 ]
let of_leaf = (total :> leaf -> int)

let () =
  let sum = List.fold_left (fun sum tree -> sum + total tree) 0 (leaves :> tree list) in
  Printf.printf "%d %d %d\n" sum (of_leaf (`Leaf 5)) (List.hd ([ Age.make (-7) ] :> int list))
