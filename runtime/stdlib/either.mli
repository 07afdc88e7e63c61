(** Values of one type or another. *)

@@ portable

type ('a, 'b) t = Left of 'a | Right of 'b

val left : 'a -> ('a, 'b) t
val right : 'b -> ('a, 'b) t
val is_left : ('a, 'b) t @ local -> bool
val is_right : ('a, 'b) t @ local -> bool
val find_left : ('a, 'b) t -> 'a option
val find_right : ('a, 'b) t -> 'b option
val map_left : ('a1 -> 'a2) @ local -> ('a1, 'b) t -> ('a2, 'b) t
val map_right : ('b1 -> 'b2) @ local -> ('a, 'b1) t -> ('a, 'b2) t
val map : left:('a1 -> 'a2) @ local -> right:('b1 -> 'b2) @ local -> ('a1, 'b1) t -> ('a2, 'b2) t
val fold : left:('a -> 'c) @ local -> right:('b -> 'c) @ local -> ('a, 'b) t -> 'c
val iter : left:('a -> unit) @ local -> right:('b -> unit) @ local -> ('a, 'b) t -> unit
val for_all : left:('a -> bool) @ local -> right:('b -> bool) @ local -> ('a, 'b) t -> bool
val equal : left:('a -> 'a -> bool) @ local -> right:('b -> 'b -> bool) @ local -> ('a, 'b) t ->
  ('a, 'b) t -> bool
val compare : left:('a -> 'a -> int) @ local -> right:('b -> 'b -> int) @ local -> ('a, 'b) t ->
  ('a, 'b) t -> int
