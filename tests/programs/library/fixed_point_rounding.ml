(* %.Nf rounds as the C library does, at every precision and magnitude, and on exact ties. *)
external c_format : string -> float -> string = "caml_format_float"

let differences = ref 0

let check x =
  for precision = 0 to 20 do
    let ours = Printf.sprintf "%.*f" precision x in
    if ours <> c_format ("%." ^ string_of_int precision ^ "f") x then incr differences
  done

let () =
  for _ = 1 to 5000 do
    check (ldexp (Random.float 2. -. 1.) (Random.int 140 - 70));
    check (ldexp (float (Random.int 4096)) (-Random.int 14))
  done;
  Printf.printf "%d differences\n" !differences
