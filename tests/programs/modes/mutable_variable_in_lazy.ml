(* A lazy value is a closure. *)
let run n =
  let mutable count = n in
  lazy count (* REJECT closure *)
