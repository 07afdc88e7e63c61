(** Arrays that grow and shrink at their end. *)

@@ portable

type !'a t

val create : unit -> 'a t
val make : int -> 'a -> 'a t
val init : int -> (int -> 'a) @ local -> 'a t
val get : 'a t @ local -> int -> 'a
val set : 'a t @ local -> int -> 'a -> unit
val length : 'a t @ local shared -> int
val is_empty : 'a t @ local shared -> bool
val get_last : 'a t @ local -> 'a
val find_last : 'a t @ local -> 'a option
val copy : 'a t @ local -> 'a t

(* Adding and removing *)

val add_last : 'a t @ local -> 'a -> unit
val append_array : 'a t -> 'a array -> unit
val append_list : 'a t -> 'a list -> unit
val append : 'a t -> 'a t @ local -> unit
val append_seq : 'a t -> 'a Seq.t -> unit
val append_iter : 'a t -> (('a -> unit) -> 'x -> unit) @ local -> 'x -> unit
val blit : src:'a t @ local -> src_pos:int -> dst:'a t @ local -> dst_pos:int -> len:int -> unit
val pop_last_opt : 'a t @ local -> 'a option
val pop_last : 'a t @ local -> 'a
val remove_last : 'a t @ local -> unit
val truncate : 'a t @ local -> int -> unit
val clear : 'a t @ local -> unit

(* Iteration. A change of length meanwhile raises Invalid_argument. *)

val iter : ('a -> unit) @ local -> 'a t @ local -> unit
val iteri : (int -> 'a -> unit) @ local -> 'a t @ local -> unit
val map : ('a -> 'b) @ local -> 'a t @ local -> 'b t
val mapi : (int -> 'a -> 'b) @ local -> 'a t @ local -> 'b t
val fold_left : ('acc -> 'a -> 'acc) @ local -> 'acc -> 'a t @ local -> 'acc
val fold_right : ('a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
val filter : ('a -> bool) @ local -> 'a t @ local -> 'a t
val filter_map : ('a -> 'b option) @ local -> 'a t @ local -> 'b t
val exists : ('a -> bool) @ local -> 'a t @ local -> bool
val for_all : ('a -> bool) @ local -> 'a t @ local -> bool
val mem : 'a -> 'a t @ local -> bool
val memq : 'a -> 'a t @ local -> bool
val find_opt : ('a -> bool) @ local -> 'a t @ local -> 'a option
val find_index : ('a -> bool) @ local -> 'a t @ local -> int option
val find_map : ('a -> 'b option) @ local -> 'a t @ local -> 'b option
val find_mapi : (int -> 'a -> 'b option) @ local -> 'a t @ local -> 'b option
val equal : ('a -> 'a -> bool) @ local -> 'a t @ local -> 'a t @ local -> bool
val compare : ('a -> 'a -> int) @ local -> 'a t @ local -> 'a t @ local -> int

(* Other collections *)

val of_array : 'a array -> 'a t
val to_array : 'a t -> 'a array
val of_list : 'a list -> 'a t
val to_list : 'a t -> 'a list
val of_seq : 'a Seq.t -> 'a t
val to_seq : 'a t -> 'a Seq.t
val to_seq_reentrant : 'a t -> 'a Seq.t
val to_seq_rev : 'a t -> 'a Seq.t
val to_seq_rev_reentrant : 'a t -> 'a Seq.t

(* Capacity *)

val capacity : 'a t @ local shared -> int
val ensure_capacity : 'a t @ local -> int -> unit
val ensure_extra_capacity : 'a t @ local -> int -> unit
val fit_capacity : 'a t @ local -> unit
val set_capacity : 'a t @ local -> int -> unit
val reset : 'a t @ local -> unit
