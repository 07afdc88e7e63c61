(* Sums down neighbouring columns are made side by side, each in its own order. *)
(* => asm Jammed_loops.multiply has vaddpd *)
(* --skip-pass=jam-loops => asm Jammed_loops.multiply lacks vaddpd *)
let[@inline never] multiply (row : float array) matrix (product : float array) =
  for j = 0 to Array.length product - 1 do
    let sum = ref 0.0 in
    for k = 0 to Array.length row - 1 do
      sum := !sum +. (row.(k) *. matrix.(k).(j))
    done;
    product.(j) <- !sum
  done

let () =
  let size = int_of_string Sys.argv.(1) in
  let matrix = Array.init 9 (fun k -> Array.init size (fun j -> 1.0 /. float (1 + j + k))) in
  let product = Array.make size 0.0 in
  multiply (Array.init 9 float) matrix product;
  Printf.printf "%h" (Array.fold_left ( +. ) 0.0 product)
