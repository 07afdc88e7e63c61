(* A tree that dies in its builder's caller goes in a region, with its floats inside its nodes. *)
(* --repr=boxed --alloc=heap => heap 336, region 0 *)
(* --alloc=heap => heap 224, region 0 *)
(* => heap 0, region 224 *)
(* --explain-alloc => says region: a block of 32 bytes *)
type tree = Leaf | Node of tree * tree * float

let rec build depth n =
  if depth = 0 then Leaf else Node (build (depth - 1) (n + 1), build (depth - 1) n, float n)

let rec weigh = function
  | Leaf -> 0
  | Node (left, right, weight) -> weigh left + weigh right + truncate weight

let () =
  let total = ref 0 in
  for i = 1 to int_of_string Sys.argv.(1) do
    total := !total + weigh (build 3 i)
  done;
  print_int !total
