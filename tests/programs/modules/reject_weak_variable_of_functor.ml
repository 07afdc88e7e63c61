(* What a functor's body leaves ungeneralised stays so in its result. *)
module Make (_ : sig end) = struct let cell = ref [] end
module Made = Make (Int)
let cell = Made.cell
let () = cell := [ 1 ]
let () = cell := [ "one" ] (* REJECT type *)
