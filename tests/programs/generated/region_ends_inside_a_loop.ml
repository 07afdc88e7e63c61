(* The first list dies in the loop's first round, while that round's own list is still in use. *)
let[@inline never] rec build n = if n = 0 then [] else n :: build (n - 1)
let[@inline never] rec sum = function [] -> 0 | x :: rest -> x + sum rest

let[@inline never] run rounds =
  let mutable pending = build 2 in
  let mutable total = 0 in
  for round = 1 to rounds do
    let own = build (round + 3) in
    let before = sum pending in
    pending <- [];
    if before > 0 then total <- total + before + sum (build 50);
    total <- total + sum own
  done;
  total

let () = print_int (run (Sys.opaque_identity 3))
