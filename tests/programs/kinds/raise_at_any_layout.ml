(* raise and assert false fit every layout. *)
let root (x : float#) : float# = if Float_u.compare x #0.0 < 0 then raise Exit else Float_u.sqrt x
let first = function [] -> assert false | n :: _ -> #(n, Int64_u.of_int n)

let () =
  let #(n, _) = first [ 4 ] in
  Printf.printf "%d %.1f\n" n (Float_u.to_float (root #9.0));
  match root (-#1.0) with _ -> () | exception Exit -> print_endline "negative"
