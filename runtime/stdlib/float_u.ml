(* Float on unboxed numbers. Each function is inlined, which cancels the boxes written here. *)

type t = float#

external of_float : float @ local -> t = "%unbox_float"
external to_float : t -> (float[@local_opt]) = "%box_float"

let[@inline] neg x = of_float (Float.neg (to_float x))
let[@inline] abs x = of_float (Float.abs (to_float x))
let[@inline] succ x = of_float (Float.succ (to_float x))
let[@inline] pred x = of_float (Float.pred (to_float x))
let[@inline] sqrt x = of_float (Float.sqrt (to_float x))
let[@inline] cbrt x = of_float (Float.cbrt (to_float x))
let[@inline] exp x = of_float (Float.exp (to_float x))
let[@inline] exp2 x = of_float (Float.exp2 (to_float x))
let[@inline] log x = of_float (Float.log (to_float x))
let[@inline] log10 x = of_float (Float.log10 (to_float x))
let[@inline] log2 x = of_float (Float.log2 (to_float x))
let[@inline] expm1 x = of_float (Float.expm1 (to_float x))
let[@inline] log1p x = of_float (Float.log1p (to_float x))
let[@inline] cos x = of_float (Float.cos (to_float x))
let[@inline] sin x = of_float (Float.sin (to_float x))
let[@inline] tan x = of_float (Float.tan (to_float x))
let[@inline] acos x = of_float (Float.acos (to_float x))
let[@inline] asin x = of_float (Float.asin (to_float x))
let[@inline] atan x = of_float (Float.atan (to_float x))
let[@inline] cosh x = of_float (Float.cosh (to_float x))
let[@inline] sinh x = of_float (Float.sinh (to_float x))
let[@inline] tanh x = of_float (Float.tanh (to_float x))
let[@inline] acosh x = of_float (Float.acosh (to_float x))
let[@inline] asinh x = of_float (Float.asinh (to_float x))
let[@inline] atanh x = of_float (Float.atanh (to_float x))
let[@inline] erf x = of_float (Float.erf (to_float x))
let[@inline] erfc x = of_float (Float.erfc (to_float x))
let[@inline] trunc x = of_float (Float.trunc (to_float x))
let[@inline] round x = of_float (Float.round (to_float x))
let[@inline] ceil x = of_float (Float.ceil (to_float x))
let[@inline] floor x = of_float (Float.floor (to_float x))
let[@inline] add x y = of_float (Float.add (to_float x) (to_float y))
let[@inline] sub x y = of_float (Float.sub (to_float x) (to_float y))
let[@inline] mul x y = of_float (Float.mul (to_float x) (to_float y))
let[@inline] div x y = of_float (Float.div (to_float x) (to_float y))
let[@inline] rem x y = of_float (Float.rem (to_float x) (to_float y))
let[@inline] pow x y = of_float (Float.pow (to_float x) (to_float y))
let[@inline] atan2 x y = of_float (Float.atan2 (to_float x) (to_float y))
let[@inline] hypot x y = of_float (Float.hypot (to_float x) (to_float y))
let[@inline] next_after x y = of_float (Float.next_after (to_float x) (to_float y))
let[@inline] copy_sign x y = of_float (Float.copy_sign (to_float x) (to_float y))
let[@inline] min x y = of_float (Float.min (to_float x) (to_float y))
let[@inline] max x y = of_float (Float.max (to_float x) (to_float y))
let[@inline] min_num x y = of_float (Float.min_num (to_float x) (to_float y))
let[@inline] max_num x y = of_float (Float.max_num (to_float x) (to_float y))
let[@inline] is_finite x = Float.is_finite (to_float x)
let[@inline] is_infinite x = Float.is_infinite (to_float x)
let[@inline] is_nan x = Float.is_nan (to_float x)
let[@inline] is_integer x = Float.is_integer (to_float x)
let[@inline] sign_bit x = Float.sign_bit (to_float x)
let[@inline] classify_float x = Float.classify_float (to_float x)
let[@inline] to_int x = Float.to_int (to_float x)
let[@inline] to_string x = Float.to_string (to_float x)
let[@inline] hash x = Float.hash (to_float x)
let[@inline] fma x y z = of_float (Float.fma (to_float x) (to_float y) (to_float z))
let[@inline] ldexp x exponent = of_float (Float.ldexp (to_float x) exponent)
let[@inline] of_int n = of_float (Float.of_int n)
let[@inline] of_string text = of_float (Float.of_string text)
let[@inline] equal x y = Float.equal (to_float x) (to_float y)
let[@inline] compare x y = Float.compare (to_float x) (to_float y)

(* A module cannot hold an unboxed number, so the constants are functions. *)
let[@inline] zero () = of_float Float.zero
let[@inline] one () = of_float Float.one
let[@inline] minus_one () = of_float Float.minus_one
let[@inline] infinity () = of_float Float.infinity
let[@inline] neg_infinity () = of_float Float.neg_infinity
let[@inline] nan () = of_float Float.nan
let[@inline] pi () = of_float Float.pi
let[@inline] max_float () = of_float Float.max_float
let[@inline] min_float () = of_float Float.min_float
let[@inline] epsilon () = of_float Float.epsilon

module O_dot = struct
  let ( +. ) = add
  let ( -. ) = sub
  let ( *. ) = mul
  let ( /. ) = div
  let ( **. ) = pow
  let ( ~-. ) = neg
  let[@inline] ( =. ) x y = to_float x = to_float y
  let[@inline] ( <>. ) x y = to_float x <> to_float y
  let[@inline] ( <. ) x y = to_float x < to_float y
  let[@inline] ( <=. ) x y = to_float x <= to_float y
  let[@inline] ( >. ) x y = to_float x > to_float y
  let[@inline] ( >=. ) x y = to_float x >= to_float y
end

module O = struct
  let ( + ) = O_dot.( +. )
  let ( - ) = O_dot.( -. )
  let ( * ) = O_dot.( *. )
  let ( / ) = O_dot.( /. )
  let ( ** ) = O_dot.( **. )
  let ( ~- ) = O_dot.( ~-. )
  let ( = ) = O_dot.( =. )
  let ( <> ) = O_dot.( <>. )
  let ( < ) = O_dot.( <. )
  let ( <= ) = O_dot.( <=. )
  let ( > ) = O_dot.( >. )
  let ( >= ) = O_dot.( >=. )
end
