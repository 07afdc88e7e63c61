(* Fork/join for outside compilers that have no domains. *)

let fork_join2 left right =
  let first = left () in
  (first, right ())

let spawn (work : unit -> unit) = work ()
