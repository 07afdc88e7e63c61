(* Views in both layouts, the narrow kinds, and polymorphic hashing and comparison. *)
open Bigarray

let attempt f = try f () with Invalid_argument m -> print_endline m

let show array =
  let flat = reshape_1 array (Array.fold_left ( * ) 1 (Genarray.dims array)) in
  let flat = Array1.change_layout flat c_layout in
  Array.iter (Printf.printf "%dx") (Genarray.dims array);
  for i = 0 to Array1.dim flat - 1 do Printf.printf " %d" flat.{i} done;
  Printf.printf " #%d\n" (Hashtbl.hash array)

let () =
  let digits at = Array.fold_left (fun n i -> (10 * n) + i) 0 at in
  let c = Genarray.init int16_signed c_layout [| 2; 3; 2 |] digits in
  let f = Genarray.init int fortran_layout [| 2; 3; 2 |] digits in
  List.iter show [ c; Genarray.sub_left c 1 1; Genarray.slice_left c [| 1; 2 |] ];
  List.iter show [ f; Genarray.sub_right f 2 1; Genarray.slice_right f [| 3; 1 |] ];
  attempt (fun () -> show (Genarray.sub_right f 0 1));
  attempt (fun () -> show (Genarray.slice_left c [| 2 |]));
  attempt (fun () -> show (reshape c [| 5 |]));
  attempt (fun () -> ignore (array2_of_genarray c));
  attempt (fun () -> ignore (Array2.of_array char c_layout [| [| 'a' |]; [||] |]));
  let half = Array1.of_array float16 c_layout [| 0.1; 65520.; 1e-7 |] in
  let z = Array0.of_value complex32 c_layout (Complex.sqrt { re = -3.; im = 0.5 }) in
  Printf.printf "%h %h %h %h %d\n" half.{0} half.{1} half.{2} (Array0.get z).im (Hashtbl.hash z);
  let vector = Array1.of_array float64 c_layout in
  Printf.printf "%d %d %b\n" (compare (vector [| 2. |]) (vector [| 1.; 1. |]))
    (compare (vector [| nan |]) (vector [| nan |])) (vector [| nan |] = vector [| nan |])
