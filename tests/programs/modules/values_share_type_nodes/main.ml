let () =
  Printf.printf "%s %d %d %d\n" (Shared.second "x") (Shared.first 1)
    (Shared.same_tag (`B 2)) (Shared.tag `A)
