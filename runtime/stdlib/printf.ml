open Internal_format

(* How one kind of target takes text, flushes, and treats what a user's printer returns. *)
type 'target sink = {
  write : 'target -> string -> unit;
  flush : 'target -> unit;
  call : 'target -> cursor -> unit;
}

let[@inline never] rec resume sink target cursor =
  (match cursor.stop with
  | End | Text -> ()
  | Flush -> sink.flush target
  | Printer | Printer_with_argument -> sink.call target cursor
  | Subformat -> within_subformat cursor (fun inner -> run sink target inner));
  run sink target cursor

and run sink target cursor =
  let text = render cursor in
  if String.length text > 0 then sink.write target text;
  if cursor.stop <> End then resume sink target cursor

let call_on target cursor = ignore (call_printer cursor (Obj.repr target))

let kfprintf continue channel format =
  apply format (fun cursor ->
      run { write = output_string; flush; call = call_on } channel cursor;
      continue channel)

let kbprintf continue buffer format =
  apply format (fun cursor ->
      run { write = Buffer.add_string; flush = ignore; call = call_on } buffer cursor;
      continue buffer)

let to_string cursor =
  let first = render cursor in
  if cursor.stop = End then first
  else begin
    let pieces = ref [ first ] in
    let write pieces text = pieces := text :: !pieces in
    let call pieces cursor = write pieces (Obj.obj (call_printer cursor (Obj.repr ()))) in
    resume { write; flush = ignore; call } pieces cursor;
    String.concat "" (List.rev !pieces)
  end

let ksprintf continue format = apply format (fun cursor -> continue (to_string cursor))
let ikfprintf continue target format = apply format (fun _ -> continue target)
let ikbprintf = ikfprintf
let kprintf = ksprintf
let[@inline never] fprintf channel format = kfprintf ignore channel format
let[@inline never] bprintf buffer format = kbprintf ignore buffer format
let[@inline never] sprintf format = ksprintf (fun text -> text) format
let ifprintf target format = ikfprintf ignore target format
let ibprintf = ifprintf
let printf format = fprintf stdout format
let eprintf format = fprintf stderr format
