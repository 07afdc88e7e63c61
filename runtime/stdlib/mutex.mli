(** Locks. Locking one twice, or unlocking another thread's, raises [Sys_error]. *)

@@ portable

type t : value mod portable contended

val create : unit -> t
val lock : t -> unit
val try_lock : t -> bool
val unlock : t -> unit
val protect : t -> (unit -> 'a) -> 'a
