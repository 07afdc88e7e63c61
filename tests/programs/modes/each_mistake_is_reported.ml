let kept = ref (0, 0)

let run n =
  let first = stack_ (n, 1) and second = stack_ (n, 2) and count = ref 0 in
  kept := first; (* REJECT first *)
  kept := first;
  kept := second; (* REJECT second *)
  Toy.spawn (fun () -> incr count) (* REJECT contended *)
