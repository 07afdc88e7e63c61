(** Cells that threads can share. Every operation is sequentially consistent. *)

@@ portable

type !'a t : sync_data with 'a

val make : 'a -> 'a t
val make_contended : 'a -> 'a t
val get : 'a t @ local -> 'a
val set : 'a t @ local -> 'a -> unit
val exchange : 'a t @ local -> 'a -> 'a
val compare_and_set : 'a t @ local -> 'a -> 'a -> bool
val fetch_and_add : int t @ local -> int -> int
val incr : int t @ local -> unit
val decr : int t @ local -> unit
