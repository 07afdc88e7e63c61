(* Many short-lived binary trees, built and walked beside one that lives to the end. *)
open Float_u.O_dot

type tree = Leaf | Node of tree * tree * float#

let shallowest = 4
let deepest = 18
let lasting_depth = 16

let rec build depth weight =
  if depth = 0 then Node (Leaf, Leaf, weight)
  else Node (build (depth - 1) (weight *. #0.5), build (depth - 1) (weight +. #1.0), weight)

(* The same tree, in the caller's region. *)
let rec build_local depth weight = exclave_
  if depth = 0 then stack_ (Node (Leaf, Leaf, weight))
  else
    stack_
      (Node
         (build_local (depth - 1) (weight *. #0.5), build_local (depth - 1) (weight +. #1.0), weight))

let rec weigh (tree @ local) =
  match tree with
  | Leaf -> #0.0
  | Node (left, right, weight) -> weigh left +. weigh right +. weight

let[@zero_alloc] [@inline never] build_and_weigh depth seed =
  let tree = build_local depth (Float_u.of_int seed) in
  weigh tree [@nontail]

(* Each round builds about as many nodes at every depth. *)
let run rounds =
  let lasting = Sys.opaque_identity (build lasting_depth #1.0) in
  let mutable total = #0.0 in
  for round = 1 to rounds do
    for level = shallowest / 2 to deepest / 2 do
      let depth = 2 * level in
      for index = 1 to 1 lsl (deepest - depth) do
        total <- total +. build_and_weigh depth (round + index)
      done
    done
  done;
  (Float_u.to_float total, Float_u.to_float (weigh lasting))
