(* The printers and the default text live in prims/exceptions.c, which also reports an uncaught
   exception in a program that never names this module. *)

type t = exn = ..

external to_string : exn -> string = "oxrt_exception_text"
external to_string_default : exn -> string = "oxrt_exception_default_text"
external use_printers : exn -> string option = "oxrt_exception_custom_text"
external register_printer : (exn -> string option) -> unit = "oxrt_add_exception_printer"
external string_of_extension_constructor : Obj.t -> string = "oxrt_constructor_text"

let exn_slot_id error = Obj.Extension_constructor.(id (of_val error))
let exn_slot_name error = Obj.Extension_constructor.(name (of_val error))

let report error =
  flush stdout;
  prerr_endline ("Uncaught exception: " ^ to_string error)

let print f argument =
  try f argument
  with error ->
    report error;
    raise error

let catch f argument =
  try f argument
  with error ->
    report error;
    exit 2

(* Backtraces. An entry is one machine frame, so it makes exactly one slot. *)

type raw_backtrace_entry = int
type raw_backtrace = raw_backtrace_entry array
type raw_backtrace_slot = raw_backtrace_entry
type backtrace_slot = raw_backtrace_slot

type location = {
  filename : string;
  line_number : int;
  start_char : int;
  end_char : int;
  end_line : int;
  end_col : int;
}

(* What the executable says of an entry. A string is empty if it does not say. *)
type place = { raises : bool; function_name : string; file : string; line : int }

external record_backtrace : bool -> unit = "oxrt_backtrace_set_recording" [@@noalloc]
external backtrace_status : unit -> bool = "oxrt_backtrace_is_recording" [@@noalloc]
external get_raw_backtrace : unit -> raw_backtrace = "oxrt_backtrace_latest"
external get_callstack : int -> raw_backtrace = "oxrt_backtrace_call_stack"
external restore : exn -> raw_backtrace -> unit = "oxrt_backtrace_restore" [@@noalloc]
external raw_backtrace_to_string : raw_backtrace -> string = "oxrt_backtrace_text"
external entry_text : int -> raw_backtrace_entry -> string = "oxrt_backtrace_entry_text"
external describe : raw_backtrace_entry -> place = "oxrt_backtrace_describe"

external set_uncaught_exception_handler : (exn -> raw_backtrace -> unit) -> unit
  = "oxrt_set_uncaught_reporter"

(* The compiler takes the raise of an opaque exception for a re-raise. *)
let raise_with_backtrace error trace =
  restore error trace;
  raise (Sys.opaque_identity error)

let raw_backtrace_entries trace = trace
let raw_backtrace_length = Array.length
let print_raw_backtrace channel trace = output_string channel (raw_backtrace_to_string trace)
let get_backtrace () = raw_backtrace_to_string (get_raw_backtrace ())
let print_backtrace channel = output_string channel (get_backtrace ())
let backtrace_slots trace = if Array.length trace = 0 then None else Some (Array.copy trace)
let backtrace_slots_of_raw_entry entry = Some [| entry |]
let convert_raw_backtrace_slot slot = slot
let get_raw_backtrace_next_slot _ = None

let get_raw_backtrace_slot trace index =
  Internal.check_range "Printexc.get_raw_backtrace_slot: index out of bounds" index 1
    (Array.length trace);
  trace.(index)

module Slot = struct
  type t = backtrace_slot

  let is_raise slot = (describe slot).raises
  let is_inline _ = false
  let name slot = match (describe slot).function_name with "" -> None | name -> Some name
  let format position slot = Some (entry_text position slot)

  let location slot =
    match describe slot with
    | { file = ""; _ } -> None
    | { file = filename; line = line_number; _ } ->
        let end_line = line_number in
        Some { filename; line_number; start_char = 0; end_char = 0; end_line; end_col = 0 }
end

let default_uncaught_exception_handler error trace =
  prerr_endline ("Fatal error: exception " ^ to_string error);
  print_raw_backtrace stderr trace;
  flush stderr
