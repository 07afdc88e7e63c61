(* The printers and the default text live in prims/exceptions.c, which also reports an uncaught
   exception in a program that never names this module. *)

type t = exn = ..

external to_string : exn -> string = "oxrt_exception_text"
external to_string_default : exn -> string = "oxrt_exception_default_text"
external use_printers : exn -> string option = "oxrt_exception_custom_text"
external register_printer : (exn -> string option) -> unit = "oxrt_add_exception_printer"
external string_of_extension_constructor : Obj.t -> string = "oxrt_constructor_text"
external set_reporter : (exn -> unit) -> unit = "oxrt_set_uncaught_reporter"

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

(* Backtraces. A raise records no frames, so every trace is empty. *)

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

let recording = Atomic.make false
let record_backtrace wanted = Atomic.set recording wanted
let backtrace_status () = Atomic.get recording
let get_raw_backtrace () : raw_backtrace = [||]
let get_callstack (_ : int) = get_raw_backtrace ()
let raise_with_backtrace error (_ : raw_backtrace) = raise error
let raw_backtrace_entries trace = trace
let raw_backtrace_length = Array.length
let raw_backtrace_to_string (_ : raw_backtrace) = ""
let print_raw_backtrace channel trace = output_string channel (raw_backtrace_to_string trace)
let get_backtrace () = raw_backtrace_to_string (get_raw_backtrace ())
let print_backtrace channel = output_string channel (get_backtrace ())
let backtrace_slots _ = None
let backtrace_slots_of_raw_entry _ = None
let convert_raw_backtrace_slot slot = slot
let get_raw_backtrace_next_slot _ = None

let get_raw_backtrace_slot trace index =
  Internal.check_range "Printexc.get_raw_backtrace_slot: index out of bounds" index 1
    (Array.length trace);
  trace.(index)

module Slot = struct
  type t = backtrace_slot

  let is_raise _ = false
  let is_inline _ = false
  let location _ = None
  let name _ = None
  let format _ _ = None
end

let default_uncaught_exception_handler error trace =
  prerr_endline ("Fatal error: exception " ^ to_string error);
  print_raw_backtrace stderr trace

let set_uncaught_exception_handler handler =
  set_reporter (fun error -> handler error (get_raw_backtrace ()))
