(* The limits and prefixes of each integer type, and the derived operations of the boxed ones. *)
let show print = function None -> "-" | Some n -> print n

let () =
  List.iter
    (fun text ->
      Printf.printf "%S %s %s %s %s\n" text
        (show string_of_int (int_of_string_opt text))
        (show Int32.to_string (Int32.of_string_opt text))
        (show Int64.to_string (Int64.of_string_opt text))
        (show string_of_float (float_of_string_opt text)))
    [ ""; "-"; "_1"; "1_"; "+0x_1"; "-0B11"; "0u4294967295"; "2147483648"; "-2147483648"; "0o8";
      "0x7fffffffffffffff"; "0xffffffffffffffff"; "-4611686018427387904"; "9223372036854775808";
      "1\0002"; "0x1p-1074"; "1e_2"; "nan"; "Infinity"; "1.e" ];
  let words = [ 1L; 3L; -1L; -7L; Int64.max_int; Int64.min_int ] in
  List.iter
    (fun a ->
      List.iter
        (fun b ->
          let x = Int64.to_int32 a and y = Int32.logor (Int64.to_int32 b) 2l in
          Printf.printf "%Ld,%Ld,%ld " (Int64.unsigned_div a b) (Int64.unsigned_rem a b)
            (Int32.unsigned_div x y))
        words;
      Printf.printf "%s %s %d %d %d\n"
        (show string_of_int (Int64.unsigned_to_int a))
        (show string_of_int (Int32.unsigned_to_int (Int64.to_int32 a)))
        (Int64.hash a) (Int32.hash (Int64.to_int32 a)) (Nativeint.hash (Int64.to_nativeint a)))
    words;
  let floats = [ nan; -0.; 0.; 1. ] in
  List.iter
    (fun x ->
      List.iter
        (fun y -> Float.(Printf.printf "%F/%F/%F/%F " (min x y) (max x y) (min_num x y) (max_num x y)))
        floats;
      print_newline ())
    floats
