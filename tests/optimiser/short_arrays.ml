(* A short array that is only indexed by constants is never built. *)
(* => heap 0, region 0 *)
(* -O0 => heap 80, region 0 *)
let cross a b =
  [| (a.(1) *. b.(2)) -. (a.(2) *. b.(1)); (a.(2) *. b.(0)) -. (a.(0) *. b.(2)); a.(0) *. b.(1) |]

let () =
  let total = [| 0.; 1.; 2. |] in
  for turn = 1 to int_of_string Sys.argv.(1) do
    let diagonal = Array.make 3 (float turn) in
    diagonal.(1) <- 0.5;
    let normal = cross diagonal total in
    total.(turn mod 3) <- (normal.(0) -. normal.(2)) /. 1e6
  done;
  Array.iter print_float total
