(* Float_u for a compiler that has no unboxed types: its numbers are ordinary floats. *)
include Float

let of_float (number : float) = number
let to_float (number : float) = number

module O_dot = struct
  external ( +. ) : float -> float -> float = "%addfloat"
  external ( -. ) : float -> float -> float = "%subfloat"
  external ( *. ) : float -> float -> float = "%mulfloat"
  external ( /. ) : float -> float -> float = "%divfloat"
  external ( ~-. ) : float -> float = "%negfloat"
end
