(* %f and %g round as the C library does, at every precision and magnitude, and on exact ties. So
   does float_of_string, which leaves a number with an exponent to that library. *)
external c_format : string -> float -> string = "caml_format_float"

let differences = ref 0
let agree (ours : string) theirs = if ours <> theirs then incr differences
let exactly text = Printf.sprintf "%h" (float_of_string text)

let check x =
  for precision = 0 to 20 do
    let fixed = Printf.sprintf "%.*f" precision x and start = "%." ^ string_of_int precision in
    agree fixed (c_format (start ^ "f") x);
    agree (Printf.sprintf "%.*g" precision x) (c_format (start ^ "g") x);
    agree (exactly fixed) (exactly (fixed ^ "e0"))
  done

let () =
  for _ = 1 to 1500 do
    check (ldexp (Random.float 2. -. 1.) (Random.int 140 - 70));
    check (ldexp (float (Random.int 4096)) (-Random.int 14))
  done;
  for exponent = -8 to 18 do
    let power = 10. ** float exponent in
    List.iter check [ power; Float.pred power; Float.succ power; power *. 0.99995; power *. -0.95 ]
  done;
  List.iter check [ 0.; -0.; Float.min_float ];
  Printf.printf "%d differences\n" !differences
