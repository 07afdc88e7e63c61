(* A local functor is a closure that may outlive the region. *)
let count n =
  let pair = stack_ (n, n) in
  let module Make () = struct
    let first = fst pair + 0 (* REJECT escape *)
  end in
  let module Made = Make () in
  Made.first
