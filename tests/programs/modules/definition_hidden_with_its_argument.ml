(* The argument has no name, so `t` can only be abstract. It keeps its kind. *)
module Wrap (Key : sig type t : immediate val first : t val rank : t -> int end) = struct
  type t = Wrapped of Key.t [@@unboxed]
  let first = Wrapped Key.first
  let rank (Wrapped key) = Key.rank key
end

module Colour = Wrap (struct
  type t = Red | Green
  let first = Green
  let rank = function Red -> 0 | Green -> 1
end)

type small : immediate = Colour.t

let () = print_int (Colour.rank Colour.first)
