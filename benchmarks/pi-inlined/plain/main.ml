let () =
  let repetitions = int_of_string Sys.argv.(1) in
  Printf.printf "pi %.15f, total %.17g\n" (Gauss.run 1) (Gauss.run repetitions)
