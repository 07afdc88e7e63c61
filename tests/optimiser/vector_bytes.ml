(* Loops over bytes and bigarrays are vectorised too. *)
(* => asm Vector_bytes.invert has vpxor|vxorp|vpternlog *)
(* => asm Vector_bytes.double has vaddpd *)
open Bigarray

let[@inline never] invert bytes =
  for i = 0 to Bytes.length bytes - 1 do
    Bytes.set_uint8 bytes i (Bytes.get_uint8 bytes i lxor 0x55)
  done

let[@inline never] double (table : (float, float64_elt, c_layout) Array2.t) row =
  for j = 0 to Array2.dim2 table - 1 do
    table.{row, j} <- table.{row, j} +. 2.5
  done

let () =
  let size = int_of_string Sys.argv.(1) in
  let bytes = Bytes.make size 'a' and table = Array2.init float64 c_layout 2 size (fun _ -> float) in
  invert bytes;
  double table 1;
  Printf.printf "%c %g" (Bytes.get bytes (size - 1)) table.{1, size - 1}
