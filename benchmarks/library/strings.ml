open Timing

let twins size = (text size, text size)

let () =
  on Fun.id "make" (fun size -> String.make size 'x');
  on text "append" (fun s -> s ^ s);
  on text "sub" (fun s -> String.sub s 1 (String.length s - 2));
  on (fun size -> Array.to_list (words size)) "concat" (String.concat ", ");
  on text "split_on_char" (String.split_on_char ' ');
  on text "index" (fun s -> String.index_opt s '!');
  on text "uppercase" String.uppercase_ascii;
  on text "trim" (fun s -> String.trim (" " ^ s));
  on text "escaped" String.escaped;
  on text "fold_left" (String.fold_left (fun sum c -> sum + Char.code c) 0);
  on text "is_valid_utf_8" String.is_valid_utf_8;
  on twins "equal" (fun (a, b) -> String.equal a b);
  on twins "compare" (fun (a, b) -> String.compare a b);
  on twins "starts_with" (fun (prefix, s) -> String.starts_with ~prefix s);
  on text "hash" Hashtbl.hash;
  on text "digest" Digest.string;
  each "string_of_int" (fun index -> string_of_int (scramble index));
  each "string_of_float" (fun index -> string_of_float (float index /. 7.));
  each "int_of_string" (fun _ -> int_of_string (Sys.opaque_identity "1234567"));
  each "float_of_string" (fun _ -> float_of_string (Sys.opaque_identity "1234.567"));
  each "float_of_string_long" (fun _ -> float_of_string (Sys.opaque_identity "1.2345678901234567e-5"))
