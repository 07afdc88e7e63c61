(* Unknown functions applied to too few and too many arguments, more than fit in registers. *)
let wide a b c d e f g h i j k l m = [ a; b; c; d; e; f; g; h; i; j; k; l; m ]
let staged a b = print_string "staged "; fun c -> print_string "again "; wide a b c
let show items = print_endline (String.concat "" items)
let hide = Sys.opaque_identity

let rec count_down n = if n = 0 then Fun.id else hide (fun sum -> hide count_down (n - 1) (sum + 1))

let () =
  let three = hide wide "a" "b" "c" in
  let eleven = hide three "d" "e" "f" "g" "h" "i" "j" (String.make 1 'k') in
  Gc.full_major ();
  show (hide eleven "l" "m");
  show (hide (hide staged "1" "2" "3" "4") "5" "6" "7" "8" "9" "A" "B" "C" "D");
  show (hide staged "1" "2" "3" "4" "5" "6" "7" "8" "9" "A" "B" "C" "D");
  Gc.set { (Gc.get ()) with stack_limit = 100_000 };
  print_endline (string_of_int (count_down 1_000_000 0))
