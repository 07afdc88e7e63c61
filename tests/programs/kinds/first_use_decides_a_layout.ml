(* A function that never looks at its argument takes the layout of its first use. *)
let choose first a b = if first then a else b
let twice f x = f (f x)
let second #(_, b) = b

let () =
  let x = twice (fun x -> Float_u.mul x #3.0) (choose false #1.0 #2.0) in
  Printf.printf "%.1f %Ld\n" (Float_u.to_float x) (Int64_u.to_int64 (second #("a", #7L)))
