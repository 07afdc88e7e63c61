(* A module with plain values runs before those that name it; early use of a function raises. *)
module rec Safe : sig
  val twice : int -> int
  val late : int Lazy.t
  module Inner : sig val half : float -> float end
end = struct
  let () = print_endline "safe"
  let base = Table.base
  let twice n = (2 * n) + base
  let late = lazy (base + 1)
  module Inner = struct let half x = x /. 2. end
end

and Table : sig
  val base : int
  val run : unit -> string
end = struct
  let () = print_endline (try string_of_int (Safe.twice 1) with Undefined_recursive_module _ -> "not yet")
  let base = 100
  let run () = Printf.sprintf "%d %d %g" (Safe.twice 1) (Lazy.force Safe.late) (Safe.Inner.half 3.)
end

module rec Loop : sig val f : int -> int end = struct let f = Loop.f end

let () =
  print_endline (Table.run ());
  print_endline (try string_of_int (Loop.f 0) with Undefined_recursive_module _ -> "undefined")
