(* The body of a handler may be suspended and resumed after the region has ended. *)
type _ Effect.t += Pause : unit Effect.t

let run n =
  let pair = stack_ (n, n) in
  match Effect.perform Pause; fst pair + 0 with (* REJECT escape *)
  | first -> first
  | effect Pause, _ -> 0
