(** The collector's figures and settings, and finalisers. *)

@@ portable

(** In [stat], the counts of blocks, chunks and fragments and [stack_size] are zero. In [control],
    only [minor_heap_size], [space_overhead] and [stack_limit] have a meaning. *)
include module type of struct include Internal_gc_intf end

(** Runs a major collection first, so that [live_words] is exact. *)
val stat : unit -> stat

val quick_stat : unit -> stat
val counters : unit -> float * float * float
val minor_words : unit -> float
val allocated_bytes : unit -> float
val get_minor_free : unit -> int
val print_stat : out_channel -> unit
val get : unit -> control
val set : control -> unit
val minor : unit -> unit
val major_slice : int -> int
val major : unit -> unit
val full_major : unit -> unit

(** A major collection that gives free memory back to the system. Nothing moves. *)
val compact : unit -> unit

(** Finalisers become due at a major collection. An exception from one is dropped, unless a
    function of this module started that collection. *)
val finalise : ('a -> unit) -> 'a -> unit @@ nonportable

val finalise_last : (unit -> unit) -> 'a -> unit @@ nonportable
val finalise_release : unit -> unit

(** OCaml has deprecated these two, and they do nothing there either. *)
val eventlog_pause : unit -> unit

val eventlog_resume : unit -> unit

type alarm

val create_alarm : (unit -> unit) -> alarm @@ nonportable
val delete_alarm : alarm -> unit
