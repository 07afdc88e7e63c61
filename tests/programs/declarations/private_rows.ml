(* A private row can be built and matched with the tags that it shows, and may hide others. *)
module Shapes (S : sig
  type 'a t = private [> `Square of 'a | `Pair of 'a t * 'a t ]
  val other : 'a t -> int
end) = struct
  let twice x : _ S.t = `Pair (x, x)
  let rec area : int S.t -> int = function
    | `Square side -> side * side
    | `Pair (a, b) -> area a + area b
    | shape -> S.other shape
end

module With_dots = Shapes (struct
  type 'a t = [ `Square of 'a | `Pair of 'a t * 'a t | `Dot ]
  let other _ = 1
end)

module Level : sig type t = private [< `Low | `High > `Low ] val top : t end = struct
  type t = [ `Low | `High ]
  let top = `High
end

let name = function `Low -> "low" | `High -> "high" | `Off -> "off"

let () =
  Printf.printf "%d\n" With_dots.(area (twice (`Pair (`Square 3, `Dot))));
  List.iter (fun (l : Level.t) -> print_endline (name (l :> [ `Low | `High | `Off ]))) [ `Low; Level.top ];
  print_endline (match Level.top with `Low -> "bottom" | `High -> "top")
