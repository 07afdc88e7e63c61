(* A known type chooses a constructor or field, even one that is not in scope. *)
module Light = struct
  type colour = Red | Green
  type lamp = { colour : colour; watts : int }
end

type fruit = Red | Yellow
type kettle = { watts : float }

let rec start () = run Green 2
and run (colour : Light.colour) count = if count = 0 then colour else run Red (count - 1)

let watts (lamp : Light.lamp) = lamp.watts

let () =
  let lamp : Light.lamp = { colour = start (); watts = 40 } in
  Printf.printf "%b %d %.1f %b\n" (lamp.colour = Red) (watts lamp) { watts = 1.5 }.watts (Red <> Yellow)
