(* A walk down a column is checked at its two ends. One whose index wraps around is not fooled. *)
(* => ir has below v\d+, 1073741824 *)
(* --skip-pass=hoist-checks => ir lacks below v\d+, 1073741824 *)
let[@inline never] column cells rows width j =
  let sum = ref 0 in
  for i = 0 to rows do
    sum := !sum + cells.((i * width) + j)
  done;
  !sum

let () =
  let cells = Array.init 40 Fun.id in
  List.iter
    (fun (rows, width, j) ->
      print_int (try column cells rows width j with Invalid_argument _ -> -1))
    [ (3, 10, 9); (4, 10, 0); (3, -10, 35); (4, -10, 35); (4, 1 lsl 61, 0); (2, min_int + 1, 0); (9, 0, 3) ]
