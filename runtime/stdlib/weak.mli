(** Arrays and sets that do not keep their elements alive. A major collection empties them. *)

type !'a t

val create : int -> 'a t
val length : 'a t -> int
val set : 'a t -> int -> 'a option -> unit
val get : 'a t -> int -> 'a option
val get_copy : 'a t -> int -> 'a option
val check : 'a t -> int -> bool
val fill : 'a t -> int -> int -> 'a option -> unit
val blit : 'a t -> int -> 'a t -> int -> int -> unit

module type S = Internal_weak_intf.Set

module Make (H : Hashtbl.HashedType) : S with type data = H.t
