type 'a t = 'a eff = ..

exception Unhandled : 'a t -> exn
exception Continuation_already_resumed

let () =
  Printexc.register_printer (function
    | Unhandled operation ->
      let name = Printexc.string_of_extension_constructor (Obj.repr operation) in
      Some ("Stdlib.Effect.Unhandled(" ^ name ^ ")")
    | _ -> None)

(* Suspended fibers that wait for an ['a]. *)
type 'a stack

type ending = Returned | Raised

(* Is given a fiber's effect and its stack, or else its result or exception and its [ending]. The
   runtime does not check that it takes both at once. *)
type 'r receiver = Obj.t -> Obj.t -> 'r

(* The runtime's sched/effect_code.S has these. The last [exn] is for a stack that has been used. *)
external start : ('a : value_or_null) 'b 'r. ('a -> 'b) -> 'a -> 'r receiver -> 'r = "%effect_start"
external perform_or_else : 'a t -> ('a t -> 'a) -> 'a = "%effect_perform"
external forward_or_else : 'a t -> 'a stack -> ('a t -> 'a stack -> 'r) -> 'r = "%effect_forward"
external resume : 'a stack -> 'a -> exn -> 'r = "%effect_resume"
external resume_with : 'a stack -> 'a -> exn -> 'r receiver -> 'r = "%effect_resume_with"
external interrupt : 'a stack -> exn -> exn -> 'r = "%effect_interrupt"
external interrupt_with : 'a stack -> exn -> exn -> 'r receiver -> 'r = "%effect_interrupt_with"

let perform operation = perform_or_else operation (fun operation -> raise (Unhandled operation))

(* Leaves the effect to the next handler out. *)
let decline operation stack =
  forward_or_else operation stack (fun operation stack ->
      interrupt stack (Unhandled operation) Continuation_already_resumed)

external restore_backtrace : exn -> Printexc.raw_backtrace -> unit = "oxrt_backtrace_restore"
[@@noalloc]

(* A handler that raises its exception again adds to the backtrace, because that is opaque: see
   [Printexc.raise_with_backtrace]. *)
let[@inline] receiver on_value on_exception on_effect : _ receiver =
  let receive payload stack =
    if Obj.is_block stack then on_effect (Obj.obj payload : Obj.t t) (Obj.obj stack : Obj.t stack)
    else
      match (Obj.obj stack : ending) with
      | Returned -> on_value (Obj.obj payload)
      | Raised -> on_exception (Sys.opaque_identity (Obj.obj payload : exn))
  in
  receive

let[@inline] act_or_decline action operation stack continuation =
  match action with Some action -> action continuation | None -> decline operation stack

(* Only the running fiber's stack can be walked. *)
let no_callstack _ (_ : int) = Printexc.get_callstack 0

module Deep = struct
  type nonrec ('a, 'b) continuation = ('a, 'b) continuation

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'b) continuation -> 'b) option;
  }

  type 'a effect_handler = { effc : 'b. 'b t -> (('b, 'a) continuation -> 'a) option }

  external seal : 'a stack -> ('a, 'b) continuation = "%identity"
  external unseal : ('a, 'b) continuation -> 'a stack = "%identity"

  let continue continuation answer = resume (unseal continuation) answer Continuation_already_resumed

  let discontinue continuation failure =
    interrupt (unseal continuation) failure Continuation_already_resumed

  let discontinue_with_backtrace continuation failure trace =
    restore_backtrace failure trace;
    discontinue continuation failure

  let reperform operation continuation = decline operation (unseal continuation)

  let match_with body argument (handler : _ handler) =
    start body argument
      (receiver handler.retc handler.exnc (fun operation stack ->
           act_or_decline (handler.effc operation) operation stack (seal stack)))

  let try_with body argument (handler : _ effect_handler) =
    match_with body argument { retc = Fun.id; exnc = raise; effc = handler.effc }

  (* The checker has made sure that the effect cases suit every type of effect. *)
  let handle_syntax (type a b c) (body : unit -> a) (on_value : a -> b) on_exception
      (on_effect : c t -> (c, b) continuation -> b) : b =
    start body ()
      (receiver on_value on_exception (fun operation stack ->
           on_effect (Obj.magic operation) (seal (Obj.magic stack))))

  let get_callstack = no_callstack
end

module Shallow = struct
  type ('a, 'b) continuation = 'a stack

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'a) continuation -> 'b) option;
  }

  type _ t += Await_argument : 'a t

  let fiber (type a b) (body : a -> b) : (a, b) continuation =
    start
      (fun () -> body (perform Await_argument))
      ()
      (receiver (fun _ -> assert false) raise (fun _ stack -> Obj.magic stack))

  let[@inline] receiver_for handler =
    receiver handler.retc handler.exnc (fun operation stack ->
        act_or_decline (handler.effc operation) operation stack stack)

  let continue_with stack answer handler =
    resume_with stack answer Continuation_already_resumed (receiver_for handler)

  let discontinue_with stack failure handler =
    interrupt_with stack failure Continuation_already_resumed (receiver_for handler)

  let discontinue_with_backtrace stack failure trace handler =
    restore_backtrace failure trace;
    discontinue_with stack failure handler

  let get_callstack = no_callstack
end
