(* A signature may reorder fields, drop them, turn a primitive into a value and narrow a functor. *)
module Source = struct
  exception Stop of int
  let hidden = "hidden"
  external negate : int -> int = "%negint"
  module Scale (By : sig val factor : int end) = struct
    let unused = ()
    let apply n = n * By.factor
  end
  let stop n = raise (Stop n)
end

module View : sig
  val stop : int -> 'a
  module Scale (_ : sig val name : string val factor : int end) : sig val apply : int -> int end
  val negate : int -> int
  exception Stop of int
end = Source

module Triple = View.Scale (struct let factor = 3 let name = "triple" end)

let () =
  try View.stop (Triple.apply (View.negate 5)) with Source.Stop n -> Printf.printf "%d\n" n
