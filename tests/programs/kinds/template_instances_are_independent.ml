let%template[@kind k = (value, float64)] rec last count (x : ('a : k)) =
  if count = 0 then x else (last [@kind k]) (count - 1) x

let%template[@mode m = (global, local)] twice (x @ m) = (x, x) [@exclave_if_local m]

let sum () =
  let ((a, b), _) = (twice [@mode local]) (stack_ (1, 2)) in
  a + b

let () =
  Printf.printf "%s %g %d\n" (last 2 (fst (twice "x")))
    (Float_u.to_float ((last [@kind float64]) 2 #1.5))
    (sum ())
