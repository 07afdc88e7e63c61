(* What is written unboxed stays so without inference, and is boxed in the boxed variant. *)
(* --infer=no => heap 0, region 0 *)
(* --repr=boxed --alloc=heap => heap 56, region 0 *)
open Float_u.O_dot

let[@inline never] turn x y = #(x +. y, x -. y)

let rec repeat turns x y =
  if turns = 0 then x
  else
    let #(x, y) = turn x y in
    repeat (turns - 1) x y

let () = print_float (Float_u.to_float (repeat (int_of_string Sys.argv.(1)) #1.0 #0.5))
