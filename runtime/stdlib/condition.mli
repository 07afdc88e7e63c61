(** Condition variables. [wait] may return without a signal, so call it in a loop. *)

@@ portable

type t : value mod portable contended

val create : unit -> t
val wait : t -> Mutex.t -> unit
val signal : t -> unit
val broadcast : t -> unit
