let () =
  let expression = Expression.read "expression.txt" in
  let general x y = Expression.evaluate expression x y in
  let special, seconds = Figures.timed (fun () -> Jtrt.this_is_the_right_time general) in
  Printf.printf "%d\n" (Expression.checksum special (int_of_string Sys.argv.(1)));
  Figures.report (fun () ->
      let run f = Expression.checksum (Sys.opaque_identity f) in
      assert (run Written.evaluate 1000 = run general 1000);
      Figures.of_specialising ~seconds ~before:(run general) ~after:(run special)
      @ [ Figures.call "a call compiled ahead of time" (run Written.evaluate) ])
