(* What Int32, Int64 and Nativeint derive from their primitives. *)

module type Primitives = sig @@ portable
  type t : immutable_data

  val min_int : t
  val of_int : int -> t
  val to_int : t -> int
  val add : t -> t -> t
  val sub : t -> t -> t
  val mul : t -> t -> t
  val div : t -> t -> t
  val logxor : t -> t -> t
  val shift_left : t -> int -> t
  val shift_right_logical : t -> int -> t
  val of_string : string -> t
end

module Derive (Word : Primitives) = struct
  open Word

  let[@inline] equal (a : t) b = a = b
  let[@inline] compare (a : t) b = compare a b
  let[@inline] min (a : t) b = if a <= b then a else b
  let[@inline] max (a : t) b = if a >= b then a else b
  let[@inline] succ n = add n (of_int 1)
  let[@inline] pred n = sub n (of_int 1)
  let[@inline] lognot n = logxor n (of_int (-1))
  let[@inline] abs n = if n < of_int 0 then sub (of_int 0) n else n
  let[@inline] unsigned_compare a b = compare (logxor a min_int) (logxor b min_int)

  (* Halving the dividend makes a signed division valid, and leaves the quotient at most one short
     (Warren, Hacker's Delight, 9-3). *)
  let unsigned_div dividend divisor =
    let estimate =
      if divisor < of_int 0 then of_int 0
      else shift_left (div (shift_right_logical dividend 1) divisor) 1
    in
    let remainder = sub dividend (mul estimate divisor) in
    if unsigned_compare remainder divisor < 0 then estimate else succ estimate

  let unsigned_rem dividend divisor = sub dividend (mul (unsigned_div dividend divisor) divisor)
  let unsigned_to_int n = if n >= of_int 0 && n <= of_int max_int then Some (to_int n) else None
  let of_string_opt text = try Some (of_string text) with Failure _ -> None
  let seeded_hash seed (n : t) = Internal.seeded_hash seed n
  let hash n = seeded_hash 0 n
end
