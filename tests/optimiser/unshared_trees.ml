(* A tree that depends only on its depth is still built node by node. *)
(* --alloc=heap => heap 744, region 0 *)
type tree = Leaf | Node of tree * tree

let rec make depth = if depth = 0 then Leaf else Node (make (depth - 1), make (depth - 1))

let () =
  for _ = 1 to int_of_string Sys.argv.(1) do
    ignore (Sys.opaque_identity (make (Sys.opaque_identity 5)))
  done
