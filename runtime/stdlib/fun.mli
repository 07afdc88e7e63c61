(** Combinators on functions. *)

@@ portable

external id : ('a[@local_opt]) -> ('a[@local_opt]) = "%identity"
val const : 'a -> (_ -> 'a)
val compose : ('b -> 'c) @ local -> ('a -> 'b) @ local -> 'a -> 'c
val flip : ('a -> 'b -> 'c) -> ('b -> 'a -> 'c)
val negate : ('a -> bool) -> ('a -> bool)
val protect : finally:(unit -> unit) @ local -> (unit -> 'a) @ local -> 'a

exception Finally_raised of exn
