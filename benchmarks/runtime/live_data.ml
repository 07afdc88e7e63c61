(* Keeps the given number of megabytes alive, and replaces all of it twice. *)

type tree = Leaf | Node of tree * int * tree

(* Every node has a number of its own, so that no compiler can share subtrees. *)
let rec build depth id =
  if depth = 0 then Leaf
  else Node (build (depth - 1) (2 * id), id, build (depth - 1) ((2 * id) + 1))

let rec size = function Leaf -> 0 | Node (left, _, right) -> size left + 1 + size right

(* A tree of this depth takes a sixteenth of a megabyte. *)
let depth = 11

let () =
  let trees = Array.init (16 * int_of_string Sys.argv.(1)) (build depth) in
  for _ = 1 to 2 do
    Array.iteri (fun index _ -> trees.(index) <- build depth index) trees
  done;
  Printf.printf "%d\n" (Array.fold_left (fun total tree -> total + size tree) 0 trees)
