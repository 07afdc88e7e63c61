(* Seeded floats of every size, with ties and neighbours of powers of ten, are written and read. *)
let sample kind =
  let power = 10. ** float (Random.int 70 - 35) in
  match kind with
  | 0 -> Int64.float_of_bits (Random.bits64 ())
  | 1 -> ldexp (float (Random.int 100_000)) (-Random.int 20)
  | 2 -> float (Random.int 2_000) *. power
  | 3 -> if Random.bool () then Float.pred power else Float.succ power
  | 4 -> -.ldexp (float (Random.int 4)) (Random.int 260 - 130)
  | _ -> Random.float power

let check name line =
  let text = String.concat "\n" (List.init 6_000 line) in
  Printf.printf "%s %s\n" name (Digest.to_hex (Digest.string text))

let written format index =
  let number = sample (index mod 6) in
  Printf.sprintf format (Random.int 30) (if Float.is_nan number then 0. else number)

let read text = Option.fold ~none:"none" ~some:(Printf.sprintf "%h") (float_of_string_opt text)

let () =
  Random.init 1;
  check "%e" (written "%.*e");
  check "%f" (written "%.*f");
  check "%g" (written "%.*g");
  check "read back" (fun index -> read (written "%.*g" index));
  check "ties" (fun _ -> read (Printf.sprintf "%d.5" ((1 lsl 52) + Random.full_int (1 lsl 52))));
  check "malformed" (fun index -> read (String.init (index mod 7) (fun _ -> "019.eE+-_".[Random.int 9])))
