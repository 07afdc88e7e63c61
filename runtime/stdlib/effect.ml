type ('a : value) t = 'a eff = ..

exception Unhandled : 'a t -> exn
exception Continuation_already_resumed

let () =
  Printexc.register_printer (function
    | Unhandled operation ->
      let name = Printexc.string_of_extension_constructor (Obj.repr operation) in
      Some ("Stdlib.Effect.Unhandled(" ^ name ^ ")")
    | _ -> None)

(* Suspended fibers that wait for an ['a], and will end with a ['b]. *)
type ('a, 'b) stack

(* What a fiber did when it last ran. The runtime's sched/effect.c builds these. *)
type 'b event =
  | Already_resumed
  | Returned of 'b
  | Raised of exn
  | Performed : 'a t * ('a, 'b) stack -> 'b event

external start : ('a -> 'b) -> 'a -> 'b event = "oxrt_effect_start"
external has_handler : unit -> bool = "oxrt_effect_has_handler" [@@noalloc]
external perform_or_else : 'a t -> ('a t -> 'a) -> 'a = "oxrt_effect_perform"
external resume : ('a, 'b) stack -> 'a -> 'b event = "oxrt_effect_resume"
external resume_raising : ('a, 'b) stack -> exn -> 'b event = "oxrt_effect_resume_raising"
external forward : 'a t -> ('a, 'b) stack -> 'b event = "oxrt_effect_forward"

let perform operation = perform_or_else operation (fun operation -> raise (Unhandled operation))

(* Leaves the effect to the next handler out, and gives the stack's next event. *)
let decline operation stack =
  if has_handler () then forward operation stack else resume_raising stack (Unhandled operation)

external restore_backtrace : exn -> Printexc.raw_backtrace -> unit = "oxrt_backtrace_restore"
[@@noalloc]

(* A handler that raises this again adds to its backtrace: see [Printexc.raise_with_backtrace]. *)
let caught (failure : exn) = Sys.opaque_identity failure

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

  (* What the predefined type stands for: a stack, and what deals with its events. *)
  type ('a, 'b) suspension = Suspension : ('a, 'c) stack * ('c event -> 'b) -> ('a, 'b) suspension

  external seal : ('a, 'b) suspension -> ('a, 'b) continuation = "%identity"
  external unseal : ('a, 'b) continuation -> ('a, 'b) suspension = "%identity"

  let continue continuation answer =
    match unseal continuation with Suspension (stack, handle) -> handle (resume stack answer)

  let discontinue continuation failure =
    match unseal continuation with
    | Suspension (stack, handle) -> handle (resume_raising stack failure)

  let discontinue_with_backtrace continuation failure trace =
    restore_backtrace failure trace;
    discontinue continuation failure

  let reperform operation continuation =
    match unseal continuation with Suspension (stack, handle) -> handle (decline operation stack)

  let match_with (type a b) body argument (handler : (a, b) handler) : b =
    let rec handle : a event -> b = function
      | Already_resumed -> raise Continuation_already_resumed
      | Returned result -> handler.retc result
      | Raised failure -> handler.exnc (caught failure)
      | Performed (operation, stack) -> (
        match handler.effc operation with
        | Some action -> action (seal (Suspension (stack, handle)))
        | None -> handle (decline operation stack))
    in
    handle (start body argument)

  let try_with body argument (handler : _ effect_handler) =
    match_with body argument { retc = Fun.id; exnc = raise; effc = handler.effc }

  (* The checker has made sure that the effect cases suit every type of effect. *)
  let handle_syntax (type a b c) (body : unit -> a) (on_value : a -> b) on_exception
      (on_effect : c t -> (c, b) continuation -> b) : b =
    let rec handle : a event -> b = function
      | Already_resumed -> raise Continuation_already_resumed
      | Returned result -> on_value result
      | Raised failure -> on_exception (caught failure)
      | Performed (operation, stack) ->
        on_effect (Obj.magic operation) (seal (Suspension (Obj.magic stack, handle)))
    in
    handle (start body ())

  let get_callstack = no_callstack
end

module Shallow = struct
  type ('a, 'b) continuation = ('a, 'b) stack

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'a) continuation -> 'b) option;
  }

  type _ t += Await_argument : 'a t

  let fiber (type a b) (body : a -> b) : (a, b) continuation =
    match start (fun () -> body (perform Await_argument)) () with
    | Performed (_, stack) -> Obj.magic stack
    | Raised failure -> raise failure
    | Already_resumed | Returned _ -> assert false

  let rec handle : type a b. (a, b) handler -> a event -> b =
   fun handler event ->
    match event with
    | Already_resumed -> raise Continuation_already_resumed
    | Returned result -> handler.retc result
    | Raised failure -> handler.exnc (caught failure)
    | Performed (operation, stack) -> (
      match handler.effc operation with
      | Some action -> action stack
      | None -> handle handler (decline operation stack))

  let continue_with stack answer handler = handle handler (resume stack answer)
  let discontinue_with stack failure handler = handle handler (resume_raising stack failure)

  let discontinue_with_backtrace stack failure trace handler =
    restore_backtrace failure trace;
    discontinue_with stack failure handler

  let get_callstack = no_callstack
end
