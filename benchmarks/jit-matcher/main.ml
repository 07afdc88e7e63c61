let () =
  let general = Matcher.read "pattern.txt" in
  let special, seconds = Figures.timed (fun () -> Jtrt.this_is_the_right_time general) in
  Printf.printf "%d\n" (Matcher.count special (int_of_string Sys.argv.(1)));
  Figures.report (fun () ->
      Figures.of_specialising ~seconds ~before:(Matcher.count general) ~after:(Matcher.count special))
