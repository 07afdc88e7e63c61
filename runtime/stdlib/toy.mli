(** Parallelism that the mode checker proves free of data races. *)

@@ portable

(** Runs both functions, perhaps at the same time, and returns when both have ended. If either
    raises, so does this; if both do, the first one's exception wins. Effects do not cross it. *)
val fork_join2 : (unit -> 'a) @ local shareable -> (unit -> 'b) @ local shareable -> 'a * 'b

(** Runs the function beside its caller. The program waits for it before it exits, and ends at
    once if it raises. *)
val spawn : (unit -> unit) @ portable -> unit
