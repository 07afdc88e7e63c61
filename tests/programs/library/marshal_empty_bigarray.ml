(* The other dimensions of an empty array may multiply to more than a word holds. *)
open Bigarray

let () =
  let empty = Genarray.create float64 c_layout [| 1 lsl 31; 1 lsl 31; 0 |] in
  let copy : (float, float64_elt, c_layout) Genarray.t =
    Marshal.from_string (Marshal.to_string empty []) 0
  in
  Printf.printf "%d %d\n" (Genarray.nth_dim copy 1) (Genarray.size_in_bytes copy)
