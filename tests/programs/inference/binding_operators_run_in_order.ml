(* The operands of and+ are evaluated from left to right. *)
let ( let+ ) value f = Option.map f value
let ( and+ ) a b = match (a, b) with Some a, Some b -> Some (a, b) | _ -> None
let step n = print_int n; Some n

let () =
  let sum = let+ a = step 1 and+ b = step 2 and+ c = step 3 in a + b + c in
  Printf.printf " %d\n" (Option.get sum)
