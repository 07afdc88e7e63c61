(* A sum over a list needs no stack. What is not a sum stays recursive. *)
(* => ir lacks ^function (Accumulated_sums.weigh/\d+).*\n( .*\n)*? +call \1 *)
(* --skip-pass=accumulate => ir has ^function (Accumulated_sums.weigh/\d+).*\n( .*\n)*? +call \1 *)
(* => ir has ^function (Accumulated_sums.alternate/\d+).*\n( .*\n)*? +call \1 *)
(* => ir has ^function (Accumulated_sums.twice/\d+).*\n( .*\n)*? +call \1 *)
let rec weigh last = function
  | [] -> last ()
  | 0 :: rest -> weigh last rest
  | [ 7 ] -> raise Exit
  | head :: rest -> if head > 50 then weigh last rest - head else (head * head) + weigh last rest + 1

let rec alternate = function [] -> 0 | head :: rest -> head - alternate rest

let rec twice = function
  | [] -> 1
  | head :: rest ->
      let later = twice rest in
      later + head + later

let () =
  for length = 0 to int_of_string Sys.argv.(1) do
    let numbers = List.init length (fun i -> i * 7 mod 80) in
    let weight = try weigh (Sys.opaque_identity (fun () -> max_int)) numbers with Exit -> 0 in
    Printf.printf "%d %d %d\n" weight (alternate numbers) (twice numbers)
  done
