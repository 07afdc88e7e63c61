(* Messages on each side of the sizes at which the writer and the reader change their ways. *)
type tree = Leaf | Fork of tree * string * int64 * float array

let rec spine depth leaf =
  if depth = 0 then Leaf
  else
    let name = String.init (depth mod 70) (fun index -> Char.chr (65 + index)) in
    Fork (spine (depth - 1) leaf, name, Int64.of_int (depth * 77), leaf depth)

let check name (data : 'a) =
  List.iter
    (fun flags ->
      let message = Marshal.to_string data flags in
      let copy : 'a = Marshal.from_string message 0 in
      Gc.full_major ();
      Printf.printf "%s %s %b\n" name
        (Digest.to_hex (Digest.string message))
        (copy = data && Marshal.to_string copy flags = message))
    [ []; [ Marshal.No_sharing ] ]

let () =
  List.iter
    (fun depth -> check (string_of_int depth) (spine depth (fun n -> Array.make 2 (float n))))
    [ 31; 33; 127; 129; 5_000 ];
  check "long floats" (spine 6 (fun n -> Array.init (n * 171) float));
  let long = String.init 70_001 (fun index -> Char.chr (index land 255)) in
  check "long strings" [ long; "between"; long; String.sub long 1 4_100 ];
  check "one block throughout" (Array.make 1_000 (String.sub long 0 3))
