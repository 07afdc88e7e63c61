(* Comments (* nest *), and skip "strings *)", {|quoted *) ones|}, '"' and it's. *)
let () =
  List.iter (Printf.printf "%d\n")
    [ 1_000; 0xFf; 0o17; 0b101; -4611686018427387904; 0x7fffffffffffffff; 4611686018427387904 ];
  Printf.printf "%ld %ld %Ld %Ld %nd\n" 0xffffffffl (-2147483648l) 0x8000000000000000L
    (-9223372036854775808L) 12n;
  List.iter (Printf.printf "%h\n") [ 1.; 1e3; 1_0.2_5e-1; 0x1.8p1; 0x10p-4; -0.; -. 2.5; 1e400 ];
  List.iter (fun c -> Printf.printf "%d\n" (Char.code c))
    [ 'a'; '\n'; '\''; '"'; '\\'; '\065'; '\xfe'; '\o101'; '\ ' ];
  List.iter (Printf.printf "%S\n")
    [ "tab\t\"\000"; "\u{41}\u{e9}\u{20ac}\u{1f42b}"; "one \
        line"; {|no \n "escapes"|}; {id|holds |} and |i}|id}; "" ]

let x', \#let, été = 1, 2, 3
let () = print_int (x' + \#let + été); print_newline ()
