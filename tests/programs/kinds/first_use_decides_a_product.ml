(* The layout that a use decides may be a product. *)
let pass x = x

let () =
  let #(name, weight) = pass #("iron", #7.5) in
  let #(count, other) = pass #(3, #0.5) in
  Printf.printf "%s %d %.1f\n" name count (Float_u.to_float (Float_u.add weight other))
