(* An existential type depends on the instance of the value that it came from. *)
type 'a through = Through : ('a -> 'b) * ('b -> 'a) -> 'a through

let identity = Through ((fun x -> x), fun x -> x)

let cast (n : int) : string =
  match identity with Through (into, back) -> back (into n) (* REJECT type *)
