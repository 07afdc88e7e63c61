(** Mutable stacks: last in, first out. *)

@@ portable

type !'a t : mutable_data with 'a

exception Empty

val create : unit -> 'a t
val push : 'a -> 'a t @ local -> unit
val pop : 'a t @ local -> 'a
val pop_opt : 'a t @ local -> 'a option
val drop : 'a t @ local -> unit
val top : 'a t @ local -> 'a
val top_opt : 'a t @ local -> 'a option
val clear : 'a t @ local -> unit
val copy : 'a t @ local -> 'a t
val is_empty : 'a t @ local shared -> bool
val length : 'a t @ local shared -> int
val iter : ('a -> unit) @ local -> 'a t @ local -> unit
val fold : ('acc -> 'a -> 'acc) @ local -> 'acc -> 'a t @ local -> 'acc
val to_seq : 'a t @ local -> 'a Seq.t
val add_seq : 'a t -> 'a Seq.t -> unit
val of_seq : 'a Seq.t -> 'a t
