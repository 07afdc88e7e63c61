(* Access is inline where the type names the kind and the layout, and agrees with the general one. *)
open Bigarray

let[@inline never] general a i j = Array2.get a i j

let () =
  let c = Array2.create int8_signed c_layout 2 3 and f = Array2.create float32 fortran_layout 2 3 in
  for i = 0 to 1 do
    for j = 0 to 2 do
      c.{i, j} <- (100 * i) + (20 * j);
      f.{i + 1, j + 1} <- float i +. (float j /. 3.)
    done
  done;
  Printf.printf "%d %d %.9f %.9f\n" c.{1, 2} (general c 1 2) f.{2, 2} (general f 2 2);
  print_endline (try string_of_float f.{0, 1} with Invalid_argument message -> message);
  print_endline (try string_of_int c.{0, 3} with Invalid_argument message -> message);
  let cube = Array3.init int32 fortran_layout 2 3 4 (fun i j k -> Int32.of_int (i - (10 * j) - (100 * k))) in
  Printf.printf "%ld %ld\n" cube.{2, 1, 3} (Genarray.get (genarray_of_array3 cube) [| 2; 1; 3 |])
