(* What a fork/join costs when nobody steals it, in plain calls. Both trees have the same shape. *)

let[@inline never] rec called depth =
  if depth = 0 then 1
  else
    let left = called (depth - 1) in
    left + called (depth - 1)

let[@inline never] rec forked depth =
  if depth = 0 then 1
  else
    let left, right = Toy.fork_join2 (fun () -> forked (depth - 1)) (fun () -> forked (depth - 1)) in
    left + right

let depth = 22

(* CPU time for each inner node, at the best of five tries. *)
let nanoseconds tree =
  let once _ =
    let start = Sys.time () in
    let leaves = tree depth in
    (Sys.time () -. start) *. 1e9 /. float (leaves - 1)
  in
  List.fold_left min infinity (List.init 5 once)

let () =
  let two_calls = nanoseconds called and with_fork = nanoseconds forked in
  let call = two_calls /. 2. and fork = with_fork -. two_calls in
  Printf.printf "call %.2f ns, fork/join %.2f ns more: %.1f calls\n" call fork (fork /. call)
