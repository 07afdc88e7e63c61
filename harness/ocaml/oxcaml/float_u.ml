(* Float_u for OxCaml. Its optimiser removes each box that these definitions make. *)
type t = float#

external to_float : float# -> (float[@local_opt]) = "%box_float"
external of_float : (float[@local_opt]) -> float# = "%unbox_float"

let[@inline] of_int n = of_float (float_of_int n)
let[@inline] to_int a = int_of_float (to_float a)
let[@inline] add a b = of_float (to_float a +. to_float b)
let[@inline] sub a b = of_float (to_float a -. to_float b)
let[@inline] mul a b = of_float (to_float a *. to_float b)
let[@inline] div a b = of_float (to_float a /. to_float b)
let[@inline] neg a = of_float (-.to_float a)
let[@inline] abs a = of_float (abs_float (to_float a))
let[@inline] sqrt a = of_float (sqrt (to_float a))
let[@inline] min a b = of_float (Float.min (to_float a) (to_float b))
let[@inline] max a b = of_float (Float.max (to_float a) (to_float b))
let[@inline] compare a b = Float.compare (to_float a) (to_float b)
let[@inline] equal a b = compare a b = 0

module O_dot = struct
  let ( +. ) = add
  let ( -. ) = sub
  let ( *. ) = mul
  let ( /. ) = div
  let ( ~-. ) = neg
end
