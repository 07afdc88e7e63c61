let () =
  let flat = Float.Array.make 2 1.5 in
  let big = Bigarray.(Array2.init float64 c_layout 2 2 (fun i j -> float_of_int (i + j))) in
  let a, b =
    Toy.fork_join2
      (fun () -> Float.Array.get flat (Float.Array.length flat - 1))
      (fun () -> big.{1, Bigarray.Array2.dim2 big - 1})
  in
  Printf.printf "%g %g\n" a b
