(* The partial applications of a local function are local, as its annotation implies. *)
let fold (combine : (int -> int -> int) @ local) limit =
  let mutable total = 0 in
  for i = 1 to limit do total <- combine total i done;
  total

let () =
  let weight = stack_ (ref 3) in
  Printf.printf "%d\n" (fold (fun total i -> total + (!weight * i)) 4)
