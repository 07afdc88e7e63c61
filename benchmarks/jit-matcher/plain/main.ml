let () =
  let general = Matcher.read "pattern.txt" in
  Printf.printf "%d\n" (Matcher.count general (int_of_string Sys.argv.(1)));
  Figures.report (fun () -> [ Figures.unspecialised (Matcher.count general) ])
