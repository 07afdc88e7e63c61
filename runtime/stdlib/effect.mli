(** Effect handlers. An effect cannot cross a callback from C or [Toy.fork_join2]. *)

type 'a t = 'a eff = ..

exception Unhandled : 'a t -> exn
exception Continuation_already_resumed

val perform : 'a t -> 'a

(** Handlers that stay in place when their continuation is resumed. *)
module Deep : sig
  type nonrec ('a, 'b) continuation = ('a, 'b) continuation

  val continue : ('a, 'b) continuation -> 'a -> 'b
  val discontinue : ('a, 'b) continuation -> exn -> 'b
  val discontinue_with_backtrace : ('a, 'b) continuation -> exn -> Printexc.raw_backtrace -> 'b

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'b) continuation -> 'b) option;
  }

  val match_with : ('c -> 'a) -> 'c -> ('a, 'b) handler -> 'b

  type 'a effect_handler = { effc : 'b. 'b t -> (('b, 'a) continuation -> 'a) option }

  val try_with : ('b -> 'a) -> 'b -> 'a effect_handler -> 'a
  val get_callstack : ('a, 'b) continuation -> int -> Printexc.raw_backtrace

  (** What the compiler turns [effect] cases into. An effect that none matches goes to
      [reperform]. *)

  val handle_syntax :
    'a 'b 'c.
    (unit -> 'a) -> ('a -> 'b) -> (exn -> 'b) -> ('c t -> ('c, 'b) continuation -> 'b) -> 'b

  val reperform : 'a t -> ('a, 'b) continuation -> 'b
end

(** Handlers that handle one effect. *)
module Shallow : sig
  type ('a, 'b) continuation

  val fiber : ('a -> 'b) -> ('a, 'b) continuation

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'a) continuation -> 'b) option;
  }

  val continue_with : ('c, 'a) continuation -> 'c -> ('a, 'b) handler -> 'b
  val discontinue_with : ('c, 'a) continuation -> exn -> ('a, 'b) handler -> 'b

  val discontinue_with_backtrace :
    ('a, 'b) continuation -> exn -> Printexc.raw_backtrace -> ('b, 'c) handler -> 'c

  val get_callstack : ('a, 'b) continuation -> int -> Printexc.raw_backtrace
end
