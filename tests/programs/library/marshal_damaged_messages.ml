(* A damaged message is refused before anything is built from it. *)
let read name message =
  match (Marshal.from_bytes message 0 : Obj.t) with
  | _ -> Printf.printf "%s: read\n" name
  | exception Failure reason -> Printf.printf "%s: %s\n" name reason

let damaged data change =
  let message = Marshal.to_bytes data [] in
  change message;
  message

(* After the header and the custom block's name come two sizes, the rank, the kind and the length. *)
let size_64 = 35
let first_dimension = 51
let array = Bigarray.(Array1.of_array int8_signed c_layout [| 1; 2; 3 |])

(* The 17 bytes of this string become a forwarding block whose one word is raw. *)
let forward_to_raw_word message =
  Bytes.set_uint8 message 20 0x1E;
  Bytes.set_int64_be message 21 0x0100_0000_0000_04FAL

let () =
  read "raw forward" (damaged (String.make 16 'x') forward_to_raw_word);
  read "whole" (damaged array ignore);
  read "longer" (damaged array (fun m -> Bytes.set_uint16_be m first_dimension 60_000));
  read "understated" (damaged array (fun m -> Bytes.set_int64_be m size_64 0L));
  read "continuation" (damaged (Array.make 9 1) (fun m -> Bytes.set_uint8 m 24 Obj.cont_tag));
  Gc.full_major ()
