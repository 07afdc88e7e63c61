(** Float.Array: arrays that always hold their floats unboxed. *)

@@ portable

type t = floatarray

val length : t @ local contended -> int
val get : t @ local shared -> int -> float
val set : t @ local -> int -> float @ local -> unit
val make : int -> float -> t
val create : int -> t
val init : int -> (int -> float) @ local -> t
val make_matrix : int -> int -> float -> t array
val init_matrix : int -> int -> (int -> int -> float) -> t array
val append : t @ local -> t @ local -> t
val concat : t list -> t
val sub : t @ local -> int -> int -> t
val copy : t @ local -> t
val fill : t -> int -> int -> float -> unit
val blit : t -> int -> t -> int -> int -> unit
val to_list : t -> float list
val of_list : float list -> t
val iter : (float -> unit) @ local -> t -> unit
val iteri : (int -> float -> unit) @ local -> t -> unit
val map : (float -> float) @ local -> t @ local -> t
val map_inplace : (float -> float) @ local -> t -> unit
val mapi : (int -> float -> float) @ local -> t @ local -> t
val mapi_inplace : (int -> float -> float) @ local -> t -> unit
val fold_left : ('acc -> float -> 'acc) @ local -> 'acc -> t -> 'acc
val fold_right : (float -> 'acc -> 'acc) @ local -> t -> 'acc -> 'acc
val iter2 : (float -> float -> unit) @ local -> t -> t -> unit
val map2 : (float -> float -> float) @ local -> t @ local -> t @ local -> t
val for_all : (float -> bool) @ local -> t -> bool
val exists : (float -> bool) @ local -> t -> bool
val mem : float -> t -> bool
val mem_ieee : float -> t -> bool
val find_opt : (float -> bool) @ local -> t -> float option
val find_index : (float -> bool) @ local -> t -> int option
val find_map : (float -> 'a option) @ local -> t -> 'a option
val find_mapi : (int -> float -> 'a option) @ local -> t -> 'a option
val sort : (float -> float -> int) @ local -> t -> unit
val stable_sort : (float -> float -> int) @ local -> t -> unit
val fast_sort : (float -> float -> int) @ local -> t -> unit
val shuffle : rand:(int -> int) @ local -> t -> unit
val to_seq : t -> float Seq.t
val to_seqi : t -> (int * float) Seq.t
val of_seq : float Seq.t -> t
val map_to_array : (float -> 'a) @ local -> t -> 'a array
val map_from_array : ('a -> float) @ local -> 'a array @ local -> t
external unsafe_get : t @ local shared -> int -> float = "%floatarray_unsafe_get"
external unsafe_set : t @ local -> int -> float @ local -> unit = "%floatarray_unsafe_set"
