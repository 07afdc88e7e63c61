(* A fold does a low subtree without a call, and gives the same on trees of any shape. *)
(* => asm Low_subtrees.weigh has prefetcht0 *)
(* --alloc=heap => asm Low_subtrees.weigh has (testb.+\n((?!call).+\n)+?){8} *)
(* --alloc=heap --skip-pass=unroll-recursion => asm Low_subtrees.weigh lacks (testb.+\n((?!call).+\n)+?){8} *)
type tree = Leaf | Node of tree * int * tree

let rec insert key = function
  | Leaf -> Node (Leaf, key, Leaf)
  | Node (left, other, right) ->
      if key < other then Node (insert key left, other, right)
      else Node (left, other, insert key right)

let rec weigh = function Leaf -> 1 | Node (left, key, right) -> weigh left - weigh right + key

let () =
  let tree = ref Leaf in
  for _ = 1 to 100 do
    tree := insert (Random.int 1000) !tree;
    Printf.printf "%d " (weigh !tree)
  done
