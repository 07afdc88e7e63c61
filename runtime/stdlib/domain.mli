(** Threads that run in parallel, with stock OCaml's interface: nothing checks them for races.
    Each of [Toy]'s threads also counts as a domain. *)

type !'a t
type id = private int

val spawn : (unit -> 'a) -> 'a t
val join : 'a t -> 'a
val get_id : 'a t -> id
val self : unit -> id
val before_first_spawn : (unit -> unit) -> unit
val at_exit : (unit -> unit) -> unit
val cpu_relax : unit -> unit @@ portable
val is_main_domain : unit -> bool @@ portable
val recommended_domain_count : unit -> int @@ portable
val self_index : unit -> int @@ portable

(** Values of which each domain has its own. *)
module DLS : sig
  type 'a key

  val new_key : ?split_from_parent:('a -> 'a) -> (unit -> 'a) -> 'a key
  val get : 'a key -> 'a
  val set : 'a key -> 'a -> unit
end
