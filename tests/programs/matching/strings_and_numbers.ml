(* Strings differ at any byte, and numbers of every kind are patterns. *)
let[@inline never] word = function
  | "" -> 0
  | "\000" -> 1
  | "a" | "b" -> 2
  | "seven77" -> 3
  | "eight888" -> 4
  | "eight889" -> 5
  | "a long prefix in common, then x" -> 6
  | "a long prefix in common, then y" -> 7
  | "\255\255\255\255\255\255\255\255\255" -> 8
  | _ -> -1

let[@inline never] real = function 0. -> "zero" | 1.5 | -1.5 -> "half" | _ -> "other"
let[@inline never] wide = function -1L -> 'm' | 0x7fff_ffff_ffff_ffffL -> 'x' | 0L -> 'z' | _ -> '?'
let[@inline never] narrow = function -1l -> 'm' | 0x8000_0000l -> 'n' | _ -> '?'
let[@inline never] plain = function -0x4000_0000_0000_0000 -> 'n' | 0x3fff_ffff_ffff_ffff -> 'x' | _ -> '?'

let () =
  [ ""; "\000"; "\000\000"; "b"; "c"; "seven77"; "seven78"; "eight888"; "eight889"; "eight8888";
    "a long prefix in common, then y"; "a long prefix in c0mmon, then y"; String.make 9 '\255' ]
  |> List.iter (fun s -> Printf.printf "%d " (word s));
  List.iter (fun x -> Printf.printf "%s " (real x)) [ -0.; 0.; -1.5; nan ];
  List.iter (fun x -> print_char (wide x)) [ -1L; Int64.max_int; 0L; Int64.min_int ];
  List.iter (fun x -> print_char (narrow x)) [ -1l; Int32.min_int; 1l ];
  List.iter (fun x -> print_char (plain x)) [ min_int; max_int; -1 ];
  print_newline ()
