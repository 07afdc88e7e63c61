let () =
  let expression = Expression.read "expression.txt" in
  let general x y = Expression.evaluate expression x y in
  Printf.printf "%d\n" (Expression.checksum general (int_of_string Sys.argv.(1)));
  Figures.report (fun () -> [ Figures.unspecialised (Expression.checksum general) ])
