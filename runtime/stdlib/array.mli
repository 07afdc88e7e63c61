(** Mutable sequences of fixed length. *)

@@ portable

type 'a t = 'a array

external length : ('a array[@local_opt]) @ contended -> int = "%array_length"
external get : ('a array[@local_opt]) -> int -> 'a = "%array_safe_get"
external set : ('a array[@local_opt]) -> int -> 'a -> unit = "%array_safe_set"

(* Making and copying *)

val make : int -> 'a -> 'a array
val create_float : int -> float array
val init : int -> (int -> 'a) @ local -> 'a array
val make_matrix : int -> int -> 'a -> 'a array array
val init_matrix : int -> int -> (int -> int -> 'a) @ local -> 'a array array
val append : 'a array @ local -> 'a array @ local -> 'a array
val concat : 'a array list @ local -> 'a array
val sub : 'a array @ local -> int -> int -> 'a array
val copy : 'a array @ local -> 'a array
val fill : 'a array @ local -> int -> int -> 'a -> unit
val blit : 'a array @ local -> int -> 'a array @ local -> int -> int -> unit
val to_list : 'a array @ local -> 'a list
val of_list : 'a list -> 'a array

(* Iteration *)

val iter : ('a -> unit) @ local -> 'a array @ local -> unit
val iteri : (int -> 'a -> unit) @ local -> 'a array @ local -> unit
val map : ('a -> 'b) @ local -> 'a array @ local -> 'b array
val map_inplace : ('a -> 'a) @ local -> 'a array @ local -> unit
val mapi : (int -> 'a -> 'b) @ local -> 'a array @ local -> 'b array
val mapi_inplace : (int -> 'a -> 'a) @ local -> 'a array @ local -> unit
val fold_left : ('acc -> 'a -> 'acc) @ local -> 'acc -> 'a array @ local -> 'acc
val fold_left_map : ('acc -> 'a -> 'acc * 'b) @ local -> 'acc -> 'a array @ local -> 'acc * 'b array
val fold_right : ('a -> 'acc -> 'acc) @ local -> 'a array @ local -> 'acc -> 'acc
val iter2 : ('a -> 'b -> unit) @ local -> 'a array @ local -> 'b array @ local -> unit
val map2 : ('a -> 'b -> 'c) @ local -> 'a array @ local -> 'b array @ local -> 'c array

(* Searching *)

val for_all : ('a -> bool) @ local -> 'a array @ local -> bool
val exists : ('a -> bool) @ local -> 'a array @ local -> bool
val for_all2 : ('a -> 'b -> bool) @ local -> 'a array @ local -> 'b array @ local -> bool
val exists2 : ('a -> 'b -> bool) @ local -> 'a array @ local -> 'b array @ local -> bool
val mem : 'a -> 'a array @ local -> bool
val memq : 'a -> 'a array @ local -> bool
val find_opt : ('a -> bool) @ local -> 'a array @ local -> 'a option
val find_index : ('a -> bool) @ local -> 'a array @ local -> int option
val find_map : ('a -> 'b option) @ local -> 'a array @ local -> 'b option
val find_mapi : (int -> 'a -> 'b option) @ local -> 'a array @ local -> 'b option
val split : ('a * 'b) array @ local -> 'a array * 'b array
val combine : 'a array @ local -> 'b array @ local -> ('a * 'b) array

(* Reordering. Only [stable_sort] keeps equal elements in order. *)

val sort : ('a -> 'a -> int) @ local -> 'a array @ local -> unit
val stable_sort : ('a -> 'a -> int) @ local -> 'a array @ local -> unit
val fast_sort : ('a -> 'a -> int) @ local -> 'a array @ local -> unit
val shuffle : rand:(int -> int) @ local -> 'a array @ local -> unit

(* Sequences *)

val to_seq : 'a array -> 'a Seq.t
val to_seqi : 'a array -> (int * 'a) Seq.t
val of_seq : 'a Seq.t -> 'a array

(* Without bounds checks *)

external unsafe_get : ('a array[@local_opt]) -> int -> 'a = "%array_unsafe_get"
external unsafe_set : ('a array[@local_opt]) -> int -> 'a -> unit = "%array_unsafe_set"

module Floatarray : sig
  val create : int -> floatarray
  external length : floatarray -> int = "%floatarray_length"
  external get : floatarray -> int -> float = "%floatarray_safe_get"
  external set : floatarray -> int -> float -> unit = "%floatarray_safe_set"
  external unsafe_get : floatarray -> int -> float = "%floatarray_unsafe_get"
  external unsafe_set : floatarray -> int -> float -> unit = "%floatarray_unsafe_set"
end
