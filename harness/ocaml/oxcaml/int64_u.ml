(* Int64_u for OxCaml. Its optimiser removes each box that these definitions make. *)
type t = int64#

external to_int64 : int64# -> (int64[@local_opt]) = "%box_int64"
external of_int64 : (int64[@local_opt]) -> int64# = "%unbox_int64"

let[@inline] of_int n = of_int64 (Int64.of_int n)
let[@inline] to_int a = Int64.to_int (to_int64 a)
let[@inline] add a b = of_int64 (Int64.add (to_int64 a) (to_int64 b))
let[@inline] sub a b = of_int64 (Int64.sub (to_int64 a) (to_int64 b))
let[@inline] mul a b = of_int64 (Int64.mul (to_int64 a) (to_int64 b))
let[@inline] div a b = of_int64 (Int64.div (to_int64 a) (to_int64 b))
let[@inline] rem a b = of_int64 (Int64.rem (to_int64 a) (to_int64 b))
let[@inline] logand a b = of_int64 (Int64.logand (to_int64 a) (to_int64 b))
let[@inline] logor a b = of_int64 (Int64.logor (to_int64 a) (to_int64 b))
let[@inline] logxor a b = of_int64 (Int64.logxor (to_int64 a) (to_int64 b))
let[@inline] shift_left a n = of_int64 (Int64.shift_left (to_int64 a) n)
let[@inline] shift_right a n = of_int64 (Int64.shift_right (to_int64 a) n)
let[@inline] shift_right_logical a n = of_int64 (Int64.shift_right_logical (to_int64 a) n)
let[@inline] compare a b = Int64.compare (to_int64 a) (to_int64 b)
let[@inline] equal a b = compare a b = 0
