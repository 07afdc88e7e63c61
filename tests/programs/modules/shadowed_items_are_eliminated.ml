(* Included and opened items that lose their names are replaced by what they stand for. *)
module Base = struct
  type t = int
  type tree = [ `Leaf of t | `Fork of tree * tree ]
  let one : t = 1
end

module Derived = struct
  include struct
    type t = Base.t
    type tree = [ `Leaf of t | `Fork of tree * tree ]
    let pair : tree = `Fork (`Leaf 2, `Leaf 3)
  end
  open struct type label = string let helper : label = "sum" end
  type t = float
  type tree = unit
  let name = helper
end

let rec sum : Base.tree -> int = function `Leaf n -> n | `Fork (a, b) -> sum a + sum b
let () = Printf.printf "%s %d\n" Derived.name (sum Derived.pair + Base.one)
