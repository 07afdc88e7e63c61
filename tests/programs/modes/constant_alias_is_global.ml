let emptied (name : string option @@ local) : string option @ global =
  match name with None as nothing -> nothing | Some _ -> Some "some"

let () =
  let given : string option @@ local = None in
  print_string (Option.value (emptied given) ~default:"none")
