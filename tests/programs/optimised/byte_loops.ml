(* Offsets that move with a counter, and bigarrays whose type does not tell their kind. *)
open Bigarray

let[@inline never] mirror source target shift =
  let last = String.length source - 1 in
  for i = last downto 0 do
    Bytes.set target (last - i + shift) source.[i]
  done

(* The offset wraps around to a small one. *)
let[@inline never] wrapped text base =
  for i = min_int to min_int + 3 do
    print_char text.[i + base]
  done

let[@inline never] scale table first =
  for i = first to first + 1 do
    for j = first to first + 2 do
      table.{i, j} <- table.{i, j} *. 0.1
    done
  done;
  Printf.printf "%h\n" table.{first + 1, first + 2}

let[@inline never] bump counts = counts.{1} <- counts.{1} + 200; Printf.printf "%d\n" counts.{1}
let attempt work = try work () with Invalid_argument message -> print_endline message

let () =
  let source = String.init 70 (fun i -> Char.chr (48 + i)) and target = Bytes.make 75 '.' in
  mirror source target 2;
  print_endline (Bytes.to_string target);
  attempt (fun () -> mirror source target 9);
  print_endline (Bytes.to_string target);
  wrapped "wrap" min_int;
  print_newline ();
  let fill i j = float ((10 * i) + j) in
  scale (Array2.init float64 c_layout 2 3 fill) 0;
  scale (Array2.init float32 c_layout 2 3 fill) 0;
  scale (Array2.init float64 fortran_layout 2 3 fill) 1;
  attempt (fun () -> scale (Array2.init float64 c_layout 2 3 fill) 1);
  bump (Array1.of_array int c_layout [| 1; 100 |]);
  bump (Array1.of_array int8_signed c_layout [| 1; 100 |]);
  bump (Array1.of_array int fortran_layout [| 1; 100 |])
