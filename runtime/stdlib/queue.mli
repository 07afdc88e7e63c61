(** Mutable queues: first in, first out. *)

@@ portable

type !'a t : mutable_data with 'a

exception Empty

val create : unit -> 'a t
val add : 'a -> 'a t @ local -> unit
val push : 'a -> 'a t @ local -> unit
val take : 'a t @ local -> 'a
val take_opt : 'a t @ local -> 'a option
val pop : 'a t @ local -> 'a
val peek : 'a t @ local -> 'a
val peek_opt : 'a t @ local -> 'a option
val top : 'a t @ local -> 'a
val drop : 'a t @ local -> unit
val clear : 'a t @ local -> unit
val copy : 'a t @ local -> 'a t
val is_empty : 'a t @ local shared -> bool
val length : 'a t @ local shared -> int
val iter : ('a -> unit) @ local -> 'a t @ local -> unit
val fold : ('acc -> 'a -> 'acc) @ local -> 'acc -> 'a t @ local -> 'acc
val transfer : 'a t @ local -> 'a t @ local -> unit
val to_seq : 'a t @ local -> 'a Seq.t
val add_seq : 'a t -> 'a Seq.t -> unit
val of_seq : 'a Seq.t -> 'a t
