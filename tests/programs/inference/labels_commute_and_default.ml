(* Labelled arguments go in any order, and optional ones vanish where none is expected. *)
let rec range ?(step = 1) ~low ~high () =
  if low > high then [] else low :: range ~high ~step ~low:(low + step) ()

let show ?(prefix = "#") n = prefix ^ string_of_int n
let from_two = range ~low:2
let subtract ~left ~right = left - right + 0

let () =
  print_endline (String.concat " " (List.map show (from_two ~high:8 ?step:(Some 3) ())));
  print_endline (show ~prefix:"=" (subtract ~right:1 ~left:10))
