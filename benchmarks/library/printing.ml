open Timing

let sink = open_out Filename.null
let buffer = Buffer.create 64

let () =
  each "sprintf_int" (Printf.sprintf "%d");
  each "sprintf_mixed" (fun n -> Printf.sprintf "item %5d of %s: %x%c" n "many" n '.');
  each "sprintf_fixed" (fun n -> Printf.sprintf "%.3f" (float n /. 7.));
  each "sprintf_general" (fun n -> Printf.sprintf "%g" (float n /. 7.));
  each "fprintf" (fun n -> Printf.fprintf sink "%d %s\n" n "text");
  each "fprintf_literal" (fun _ -> Printf.fprintf sink "some text\n");
  each "fprintf_printer" (fun _ -> Printf.fprintf sink "(%a)" output_string "text");
  each "bprintf" (fun n ->
      Buffer.clear buffer;
      Printf.bprintf buffer "%d,%d" n n);
  on text "sprintf_long" (Printf.sprintf "<%s>");
  each "sscanf" (fun _ -> Scanf.sscanf "12 apples" "%d %s" (fun n s -> n + String.length s));
  each "sprintf_exponent" (fun n -> Printf.sprintf "%e" (float n /. 7.));
  each "sscanf_quoted" (fun _ -> Scanf.sscanf "\"pear\" 1.5" "%S %f" (fun _ price -> price))
