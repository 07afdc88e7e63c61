(* Marshal writes OCaml's very bytes and reads them back; the digests agree at block boundaries. *)
let check name data =
  let text = Marshal.to_string data [] in
  Printf.printf "%s %s %b\n" name (Digest.to_hex (Digest.string text)) (Marshal.from_string text 0 = data)

let () =
  check "integers" [ 0; 63; 64; -1; -128; 128; 32768; 1 lsl 30; -(1 lsl 30); max_int ];
  check "boxed" (-1l, 2L, 3n, Nativeint.min_int);
  check "strings" (List.map (fun n -> String.make n 's') [ 0; 31; 32; 255; 256 ]);
  check "floats" (1.5, Array.make 2 0.5, Array.make 300 0.25, [||]);
  let shared = Array.init 70_000 (fun i -> ref i) in
  check "sharing" (shared, shared.(69_999), shared.(69_000), shared.(0));
  let rec comb n = if n = 0 then `End else `Pair (comb (n - 1), n) in
  check "deep" (comb 5000);
  Bigarray.(
    check "bigarrays"
      (Array1.of_array int c_layout [| 1; max_int |], Array2.init float32 fortran_layout 2 3 (fun i j -> float (i * j))));
  let forced = lazy (String.make 2 'z') in
  ignore (Lazy.force forced);
  print_endline (Lazy.force (Marshal.from_string (Marshal.to_string forced []) 0));
  let scale = Sys.opaque_identity 2.5 in
  let f : int -> float = Marshal.(from_string (to_string (fun n -> scale *. float n) [ Closures ]) 0) in
  Printf.printf "%g %d\n" (f 2) (Obj.reachable_words (Obj.repr shared));
  List.iter
    (fun (module D : Digest.S) ->
      let all = List.init 260 (fun n -> D.string (String.init n (fun i -> Char.chr (i land 255)))) in
      let sum = D.string (String.concat "" all) in
      Printf.printf "%s %b\n" (D.to_hex sum) (D.of_hex (D.to_hex sum) = sum))
    Digest.[ (module MD5); (module BLAKE128); (module BLAKE512) ]
