(* Arrays hold unboxed integers and products, a word for each part. *)
external make : ('a : any). int -> 'a -> 'a array = "%makearray_dynamic" [@@layout_poly]
external length : ('a : any). 'a array -> int = "%array_length" [@@layout_poly]
external get : ('a : any). 'a array -> int -> 'a = "%array_safe_get" [@@layout_poly]
external set : ('a : any). 'a array -> int -> 'a -> unit = "%array_safe_set" [@@layout_poly]

let () =
  let wide = make 3 #0x7000_0000_0000_0000L and narrow = [| -#1l; #2l |] in
  set wide 1 (-#4L);
  let mixed = make 4 #(#0.5, 7) and named = make 2 #("a", 1) in
  set mixed 3 #(#2.5, -9);
  set named 1 #(String.make 2 'b', 2);
  Gc.full_major ();
  Printf.printf "%d %d %d %d\n" (length wide) (length narrow) (length mixed) (length named);
  Printf.printf "%Lx %Ld %ld\n" (Int64_u.to_int64 (get wide 2)) (Int64_u.to_int64 (get wide 1))
    (Int32_u.to_int32 (get narrow 0));
  let #(x, n) = get mixed 3 and #(y, m) = get mixed 2 and #(name, k) = get named 1 in
  Printf.printf "%g %d %g %d %s %d\n" (Float_u.to_float x) n (Float_u.to_float y) m name k;
  match get mixed 4 with
  | _ -> print_endline "inside"
  | exception Invalid_argument message -> print_endline message
