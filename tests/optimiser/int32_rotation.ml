(* Two shifts of an int32 make one rotation. *)
(* => asm Int32_rotation.mix has rorxl *)
(* -O0 => asm Int32_rotation.mix lacks rorxl *)
let rotate x n = Int32.logor (Int32.shift_right_logical x n) (Int32.shift_left x (32 - n))
let[@inline never] mix x = Int32.add (Int32.logxor (rotate x 7) (rotate x 18)) (Int32.mul x 3l)

let () =
  List.iter
    (fun x -> Printf.printf "%ld " (mix x))
    [ 0l; 1l; -1l; Int32.min_int; Int32.max_int; 0x89abcdefl ]
