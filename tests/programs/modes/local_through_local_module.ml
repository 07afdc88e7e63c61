(* The values of a structure are global, also inside a function. *)
let count n =
  let pair = stack_ (n, n) in
  let module Holder = struct
    let held = pair (* REJECT escape *)
  end in
  fst Holder.held
