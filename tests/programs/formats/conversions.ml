(* A format's type has one parameter for each value that its conversions take. *)
let pair () (a, b) = Printf.sprintf "<%d,%s>" a b

let () =
  Printf.printf "%5d|%-5s|%+.2f|%c|%B|%#x|%%|%!%,@\n" 1 "a" 2.5 'c' true 255;
  Printf.printf "%*d|%.*f|%*.*e|%lu|%LX|%nd\n" 4 1 1 2.25 9 1 3.0 1l 255L 3n;
  print_endline (Printf.sprintf "%a %t" pair (1, "b") (fun () -> "t"));
  Printf.printf "%(%d %s%)|%{%d%}\n" "%x and %S" 255 "q" "%i";
  Format.printf "@[<h %d>%s@ %a@]@." 2 "boxed" Format.pp_print_int 3;
  Scanf.sscanf "12 skip ab]c 7" "%d %_s %[]a-c] %r%n"
    (fun input -> Scanf.bscanf input "%d" succ)
    (Printf.printf "%d %s %d %d\n")
