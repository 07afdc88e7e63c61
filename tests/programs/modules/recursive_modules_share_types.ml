(* Each recursive module knows its own abstract type under its outside name. *)
module rec Even : sig
  type t
  val zero : t
  val after : Odd.t -> t
  val count : t -> int
end = struct
  type t = Zero | After of Odd.t
  let zero = Zero
  let after odd = After odd
  let count = function Zero -> 0 | After odd -> 1 + Odd.count odd
end

and Odd : sig
  type t
  val after : Even.t -> t
  val count : t -> int
  val skip : t -> t
end = struct
  type t = { before : Even.t }
  let after before = { before }
  let count odd = 1 + Even.count odd.before
  let skip odd = after (Even.after odd)
end

module rec Shapes : sig type t = Dot | Group of Shapes.t list end = Shapes

let () =
  Printf.printf "%d %b\n" (Odd.count (Odd.skip (Odd.after Even.zero))) (Shapes.Group [] <> Dot)
