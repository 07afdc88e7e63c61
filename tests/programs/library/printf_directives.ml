(* Every conversion with its flags, widths and precisions, on ordinary and extreme arguments. *)
let row formats arguments =
  List.iter
    (fun format ->
      let cells = List.map (fun argument -> "[" ^ Printf.sprintf format argument ^ "]") arguments in
      print_endline (string_of_format format ^ " " ^ String.concat "" cells))
    formats

let () =
  row
    [ "%d"; "%+i"; "% d"; "%6d"; "%-6d"; "%06d"; "%+06d"; "%.4d"; "%8.4d"; "%.0d"; "%#d";
      "%#012d"; "%u"; "%#u"; "%x"; "%#x"; "%#08X"; "%#.4x"; "%o"; "%#o"; "%#.4o" ]
    [ 0; 7; -42; 1234567; min_int ];
  row [ "%ld"; "%lu"; "%#lx"; "%#ld" ] [ 0l; -1l; Int32.min_int ];
  row [ "%Ld"; "%Lu"; "%Lo"; "%#Lu" ] [ 0L; -1L; Int64.min_int ];
  row [ "%nd"; "%nX" ] [ -1n; Nativeint.max_int ];
  row
    [ "%f"; "%.0f"; "%+.2f"; "% .1f"; "%09.2f"; "%-9.2f"; "%e"; "%.1E"; "%g"; "%G"; "%F"; "%+F";
      "%.3F"; "%8F"; "%#F"; "%h"; "%.1h"; "%+H"; "%012h" ]
    [ 0.; -0.; 2.5; -1234.5678; 1e-7; 0.125; infinity; neg_infinity; nan ];
  row [ "%.1f"; "%.2f"; "%.17f"; "%.30f" ] [ 0.05; 0.25; 0.35; 0.995; 9.9999; 1e15; 1e19; 5e-324 ];
  row [ "%s"; "%5s"; "%-5s"; "%S"; "%8S" ] [ ""; "ab"; "a\"'\\\n\000\255" ];
  row [ "%c"; "%C" ] [ 'a'; '\''; '"'; '\t' ];
  row [ "%B"; "%6b"; "%-6B" ] [ true; false ];
  Printf.printf "[%*d][%*d][%.*f]\n" 4 1 (-4) 2 (-1) 2.25;
  Printf.printf "%d %d %d %d %d %d %d %d %d\n" 1 2 3 4 5 6 7 8 9;
  Printf.printf "%{%d%s%Lx%} %(%d%a%) %d@ @@ @%%\n" "%i%s%Ld" "<%x %a>" 255 output_string "in" 3;
  print_endline (Printf.sprintf "%a|%t|%s" (fun () -> string_of_float) 1.5 (fun () -> "t") "s");
  print_int (String.length (Printf.sprintf "%s%5000d%s" (String.make 300 'x') 1 "y"));
  print_newline ()
