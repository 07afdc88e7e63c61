(* What is worked out for later turns must wait for the tests that make it safe. *)
type rows = { mutable length : int; rows : float array array }

let show values = Array.iter (Printf.printf "%g ") values; print_newline ()
let size = Sys.opaque_identity 12
let terms = Array.init 30 float

let[@inline never] add_at offset divisor (terms : float array) (sums : float array) =
  for j = 0 to size - 1 do
    for k = 0 to Array.length terms - 1 do
      let place = j + Option.get offset + (2 / divisor) in
      sums.(place) <- sums.(place) +. terms.(k)
    done
  done

let[@inline never] sum_rows table (sums : float array) =
  let rec from j =
    let sum = ref 0.0 in
    for k = 0 to size - 1 do
      sum := !sum +. table.rows.(j).(k)
    done;
    sums.(j) <- !sum;
    if j + 1 < table.length then from (j + 1)
  in
  from 0

let[@inline never] sum_while (terms : float array) (sums : float array) =
  let j = ref 0 in
  while
    let sum = ref terms.(!j) and k = ref 0 in
    while !k < size do
      sum := !sum +. terms.(!j + !k);
      incr k
    done;
    sums.(!j) <- !sum;
    incr j;
    !j < size
  do
    ()
  done

let () =
  let sums = Array.make 16 1.0 in
  List.iter
    (fun (offset, divisor) ->
      try add_at offset divisor terms sums with error -> print_endline (Printexc.to_string error))
    (Sys.opaque_identity [ (Some 1, 1); (None, 1); (Some 1, 0) ]);
  show sums;
  sum_while terms sums;
  show sums;
  let table = { length = 3; rows = Array.make 16 (Obj.magic 0) } in
  Array.fill table.rows 0 3 terms;
  sum_rows table sums;
  show sums
