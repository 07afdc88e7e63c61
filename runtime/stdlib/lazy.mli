(** Computations that run at most once, when first forced. *)

@@ portable

type 'a t = 'a lazy_t

exception Undefined

external force : 'a t @ local -> 'a = "%lazy_force"
val map : ('a -> 'b) -> 'a t -> 'b t
val is_val : 'a t @ local -> bool
val from_val : 'a -> 'a t
val map_val : ('a -> 'b) -> 'a t -> 'b t
val from_fun : (unit -> 'a) -> 'a t
val force_val : 'a t -> 'a
