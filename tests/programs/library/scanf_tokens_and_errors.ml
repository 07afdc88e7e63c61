(* What each conversion consumes, and the message when it fails. *)
let attempt f = print_endline (try f () with e -> Printexc.to_string e)

let row format show inputs =
  List.iter
    (fun input -> attempt (fun () -> Scanf.sscanf input (format ^^ "%[^\000]") (fun x rest -> show x ^ "|" ^ rest)))
    inputs

let () =
  row "%d" string_of_int [ "+1_0x"; "-"; "x"; ""; "99999999999999999999" ];
  row "%3i" string_of_int [ "0x1f"; "0b2"; "-0o7"; "019" ];
  row "%x" string_of_int [ "fFg"; "g" ];
  row "%f" string_of_float [ "1.e2z"; "-.5"; "1e"; "1_0._1"; "z" ];
  row "%.2f" string_of_float [ "3.14159" ];
  row "%F" string_of_float [ "1."; "1"; "0x1p4"; "2e1 " ];
  row "%h" string_of_float [ "-0x1.8p1 "; "infinity"; "1.0" ];
  row "%S" Fun.id [ {|"a\065\x42\\" z|}; "\"a\\\n   b\""; {|"open|}; {|"\q"|}; {|"\300"|}; "x" ];
  row "%C" Char.escaped [ {|'\n'.|}; "'ab'" ];
  row "%B" string_of_bool [ "truest"; "fals"; "x" ];
  row "%2s" Fun.id [ "abc"; "a c" ];
  row "%s@," Fun.id [ "a b,c"; "abc" ];
  row "%[]a-c-]" Fun.id [ "b]-d" ];
  row "%[a-z]@." Fun.id [ "ab.c"; "ab,c" ];
  row "a\n%0c" Char.escaped [ "a\r\nb"; "ab" ];
  row "@@%c" Char.escaped [ "@@a"; "@a" ];
  attempt (fun () -> Scanf.sscanf "a\nb c" "%s %s %l%n%N" (Printf.sprintf "%s %s %d %d %d"));
  attempt (fun () -> Scanf.sscanf "1;2" "%r;%_r" (fun i -> Scanf.bscanf i "%d" succ) (fun i -> Scanf.bscanf i "%c" Fun.id) string_of_int);
  attempt (fun () -> Scanf.sscanf {|"%x!"ff!|} "%(%d%)" (fun format n -> Printf.sprintf format (n + 1)));
  attempt (fun () -> string_of_format (Scanf.format_from_string "%s" "%d"));
  attempt (fun () -> Scanf.ksscanf "x" (fun _ e -> Printexc.to_string e) "y" "");
  attempt (fun () -> Scanf.unescaped {|a\tb|})
