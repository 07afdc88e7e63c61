(* Short strings are copied by whole words, which must leave the same bytes and padding. *)
let letters first count = String.init count (fun index -> Char.chr (first + (index mod 26)))
let differences = ref 0

let expect pieces result =
  let characters = Seq.concat_map String.to_seq (List.to_seq pieces) |> Array.of_seq in
  let wanted = String.init (Array.length characters) (Array.get characters) in
  if result <> wanted || Hashtbl.hash result <> Hashtbl.hash wanted then incr differences

let () =
  for left = 0 to 70 do
    for right = 0 to 20 do
      let a = letters 97 left and b = letters 65 right and buffer = Buffer.create right in
      expect [ a; b ] (a ^ b);
      expect [ b; a; b; b; b ] (String.concat b [ ""; a; b; "" ]);
      expect [ b ] (String.sub (a ^ b ^ a) left right);
      expect [ a; "<-12>"; b ] (Printf.sprintf "%s<%d>%s" a (-12) b);
      List.iter (Buffer.add_string buffer) [ b; a; b; b ];
      expect [ b; a; b; b ] (Buffer.contents buffer);
      let x, y = Marshal.from_string (Marshal.to_string (a, b) []) 0 in
      expect [ a ] x;
      expect [ b ] y
    done
  done;
  Printf.printf "%d differences\n" !differences
