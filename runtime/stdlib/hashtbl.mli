(** Mutable hash tables. A new binding hides an older one of the same key. *)

@@ portable

include module type of struct include Internal_hashtbl_intf end

type (!'a, !'b) t : mutable_data with 'a with 'b

val create : ?random:bool -> int -> ('a, 'b) t
val clear : ('a, 'b) t @ local -> unit
val reset : ('a, 'b) t @ local -> unit
val copy : ('a, 'b) t @ local -> ('a, 'b) t

(* Bindings *)

val add : ('a, 'b) t @ local -> 'a -> 'b -> unit
val find : ('a, 'b) t @ local -> 'a -> 'b
val find_opt : ('a, 'b) t @ local -> 'a -> 'b option
val find_all : ('a, 'b) t @ local -> 'a -> 'b list
val mem : ('a, 'b) t @ local -> 'a -> bool
val remove : ('a, 'b) t @ local -> 'a -> unit
val replace : ('a, 'b) t @ local -> 'a -> 'b -> unit

(* Iteration. The order depends only on the hashes and on the history of the table. *)

val iter : ('a -> 'b -> unit) -> ('a, 'b) t -> unit
val filter_map_inplace : ('a -> 'b -> 'b option) -> ('a, 'b) t @ local -> unit
val fold : ('a -> 'b -> 'acc -> 'acc) -> ('a, 'b) t -> 'acc -> 'acc
val length : ('a, 'b) t @ local shared -> int

(* Random seeds, against chosen keys *)

val randomize : unit -> unit
val is_randomized : unit -> bool
val rebuild : ?random:bool -> ('a, 'b) t -> ('a, 'b) t
val stats : ('a, 'b) t @ local -> statistics

(* Sequences *)

val to_seq : ('a, 'b) t @ local -> ('a * 'b) Seq.t
val to_seq_keys : ('a, _) t @ local -> 'a Seq.t
val to_seq_values : (_, 'b) t @ local -> 'b Seq.t
val add_seq : ('a, 'b) t -> ('a * 'b) Seq.t -> unit
val replace_seq : ('a, 'b) t -> ('a * 'b) Seq.t -> unit
val of_seq : ('a * 'b) Seq.t -> ('a, 'b) t

module Make (H : HashedType) : S with type key = H.t

module MakeSeeded (H : SeededHashedType) : SeededS with type key = H.t

(* The polymorphic hash, which looks at ten numbers or strings among a hundred values. *)

val hash : 'a -> int
val seeded_hash : int -> 'a -> int
val hash_param : int -> int -> 'a -> int
val seeded_hash_param : int -> int -> int -> 'a -> int
