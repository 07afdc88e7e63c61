(* Booleans and characters take a byte each in an array. Larger numbers, and what the runtime
   hashes, keep their words. The four arrays take 80, 80, 520 and 520 bytes. *)
(* => heap 1200, region 0 *)
(* --skip-pass=narrow-arrays => heap 2080, region 0 *)
let () =
  let total = ref 0 in
  for turn = 1 to int_of_string Sys.argv.(1) do
    let flags = Array.make 64 false and letters = Array.make 64 'a' in
    let numbers = Array.make 64 0 and hashed = Array.make 64 true in
    let i = turn land 63 and j = turn * 7 land 63 in
    flags.(i) <- not flags.(j);
    letters.(i) <- "\255\000".[turn land 1];
    numbers.(i) <- (if turn > 5 then 256 else 255);
    hashed.(i) <- false;
    total := !total + Bool.to_int flags.(j) + Char.code letters.(j) + numbers.(j) + Hashtbl.hash hashed
  done;
  print_int !total
