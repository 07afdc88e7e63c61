let () =
  let short_lived, lasting = Forest.run (int_of_string Sys.argv.(1)) in
  Printf.printf "short-lived %.17g, lasting %.17g\n" short_lived lasting
