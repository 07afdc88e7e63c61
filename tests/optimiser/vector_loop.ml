(* Bounds checks move out of a counted loop, which is then vectorised. *)
(* => asm Vector_loop.add_scaled has vaddpd *)
(* --skip-pass=hoist-checks => asm Vector_loop.add_scaled lacks vaddpd *)
let[@inline never] add_scaled (target : float array) source offset count =
  for i = 0 to count - 1 do
    target.(i) <- target.(i) +. (2.0 *. source.(i + offset))
  done

let () =
  let size = int_of_string Sys.argv.(1) in
  let target = Array.make size 1.0 and source = Array.init size float in
  add_scaled target source 1 (size - 1);
  (try add_scaled target source 5 size with Invalid_argument message -> print_endline message);
  print_float (Array.fold_left ( +. ) 0.0 target)
