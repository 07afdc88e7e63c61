let () =
  let digest, density = Render.run (int_of_string Sys.argv.(1)) in
  Printf.printf "digest %Ld, density %.17g\n" digest density
