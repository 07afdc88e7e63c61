(* What a functor's body could not generalise stays weak in its result. *)
module Make () = struct
  let cell = ref []
end

module Made = Make ()

let cell = Made.cell
let () = cell := [ 1 ]
let () = List.iter print_string !cell (* REJECT type *)
