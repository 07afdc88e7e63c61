(* The last levels of a recursion on a depth run in line, and reserve all their blocks at once. *)
(* --alloc=heap => asm Last_levels.build has leaq.(168|360)\( *)
(* --alloc=heap --skip-pass=unroll-recursion => asm Last_levels.build lacks leaq.(168|360)\( *)
type tree = Leaf of int * int | Node of tree * tree

let rec build depth label =
  if depth <= 0 then Leaf (label, depth)
  else Node (build (depth - 1) (2 * label), build (depth - 1) (label + 1))

let rec sum = function Leaf (a, b) -> a + b | Node (left, right) -> sum left + (3 * sum right)

let () =
  for depth = -1 to 6 do
    Printf.printf "%d " (sum (Sys.opaque_identity (build depth (int_of_string Sys.argv.(1)))))
  done
