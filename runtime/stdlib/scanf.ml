include Internal_scanner
open Scanning

exception Scan_failure of string

let publicly f = try f () with Mismatch problem -> raise (Scan_failure problem)

type ('a, 'b, 'c, 'd) scanner = ('a, in_channel, 'b, 'c, 'a -> 'd, 'd) format6 -> 'c
type ('a, 'b, 'c, 'd) scanner_opt = ('a, in_channel, 'b, 'c, 'a -> 'd option, 'd) format6 -> 'c

(* A negative width or precision is an absent one. *)
type directive = {
  conversion : char;
  size : char;
  discarded : bool;
  width : int;
  precision : int;
  body : string option;
  next : int;
}

let star = -2

external parse_directive : string -> int -> directive = "oxrt_format_directive"
external format_type : string -> string = "oxrt_format_type"

(* The usual directive is one letter. *)
let[@inline] directive_at source percent =
  match String.unsafe_get source (percent + 1) with
  | ('c' | 'd' | 'f' | 'i' | 's' | 'S' | 'x') as conversion ->
      { conversion; size = '\000'; discarded = false; width = -1; precision = -1; body = None;
        next = percent + 2 }
  | _ -> parse_directive source percent

let checked_format source ~like =
  match format_type source with
  | found when found = format_type like -> source
  | _ -> fail "bad input: format type mismatch between %S and %S" source like
  | exception Failure problem -> fail "%s %S" problem source

let rec count_readers source position =
  match String.index_from_opt source position '%' with
  | None -> 0
  | Some percent ->
      let { conversion; body; next; _ } = directive_at source percent in
      count_readers source next
      + match (conversion, body) with 'r', _ -> 1 | '(', Some body -> count_readers body 0 | _ -> 0

(* The character that a following "@c" makes the end of a token, and the position after that. *)
let stopper_at source position =
  let at offset =
    if position + offset < String.length source then Some source.[position + offset] else None
  in
  match (at 0, at 1, at 2) with
  | Some '@', Some '%', Some '%' -> (Some '%', position + 3)
  | Some '@', Some c, _ when c <> '%' -> (Some c, position + 2)
  | _ -> (None, position)

type scan = { from : in_channel; mutable readers : Obj.t list; mutable results : Obj.t list }

let sized_integer size text =
  match size with
  | 'l' -> Obj.repr (Int32.of_string text)
  | 'L' -> Obj.repr (Int64.of_string text)
  | 'n' -> Obj.repr (Nativeint.of_string text)
  | _ -> Obj.repr (int_of_string text)

let call_reader scan : Obj.t =
  let reader = List.hd scan.readers in
  scan.readers <- List.tl scan.readers;
  Obj.obj reader scan.from

let read_value scan { conversion; size; width; precision; body; _ } stopper =
  let limit number = if number < 0 then max_int else number in
  let field = { input = scan.from; width = limit width } and precision = limit precision in
  match (conversion, body) with
  | ('d' | 'i' | 'u' | 'x' | 'X' | 'o'), _ -> sized_integer size (integer conversion field)
  | ('f' | 'e' | 'E' | 'g' | 'G'), _ -> Obj.repr (decimal_float precision field)
  | 'F', _ -> Obj.repr (source_float precision field)
  | ('h' | 'H'), _ -> Obj.repr (hexadecimal_float precision field)
  | 's', _ -> Obj.repr (word stopper field)
  | 'S', _ -> Obj.repr (quoted_string field)
  | 'c', _ -> Obj.repr (if width = 0 then current scan.from else character field)
  | 'C', _ -> Obj.repr (quoted_character field)
  | ('b' | 'B'), _ -> Obj.repr (boolean field)
  | 'n', _ -> Obj.repr scan.from.characters
  | 'l', _ -> Obj.repr scan.from.lines
  | ('N' | 'L'), _ -> Obj.repr scan.from.tokens
  | 'r', _ -> call_reader scan
  | '[', Some set -> Obj.repr (members set stopper field)
  | _, Some like -> Obj.repr (checked_format (quoted_string field) ~like)
  | _ -> invalid_arg (Printf.sprintf "scanf: bad conversion \"%%%c\"" conversion)

let rec run scan source position =
  if position < String.length source then
    if source.[position] = '%' then
      run scan source (run_directive scan source (directive_at source position))
    else begin
      match_literal scan.from source.[position];
      run scan source (position + 1)
    end

(* Gives the position to go on from. *)
and run_directive scan source ({ conversion; next; _ } as directive) =
  if directive.width = star || directive.precision = star then
    invalid_arg "scanf: bad conversion \"%*\"";
  let stopper, next =
    if conversion = 's' || conversion = '[' then stopper_at source next else (None, next)
  in
  (match conversion with
  | ',' -> ()
  | '%' | '@' -> expect scan.from conversion
  | '!' -> if not (end_of_input scan.from) then fail "end of input not found"
  | _ ->
      let result = read_value scan directive stopper in
      if not directive.discarded then scan.results <- result :: scan.results;
      if conversion = '(' then run scan (Obj.obj result) 0);
  next

let rec apply_all (receiver : Obj.t) : Obj.t list -> Obj.t = function
  | [] -> receiver
  | [ a ] -> Obj.obj receiver a
  | a :: b :: rest -> apply_all (Obj.obj receiver a b) rest

(* The receiver of the results is called outside the handler, and its result goes to [succeed]. *)
let scan_with ~succeed ~recover input format =
  let source = string_of_format format in
  let scan_for readers (receiver : Obj.t) =
    let scan = { from = input; readers; results = [] } in
    Buffer.clear input.token;
    match publicly (fun () -> run scan source 0) with
    | () -> succeed (apply_all receiver (List.rev scan.results))
    | exception ((Scan_failure _ | Failure _ | End_of_file) as error) -> recover input error
    | exception Invalid_argument problem ->
        invalid_arg (Printf.sprintf "%s in format %S" problem source)
  in
  let count = if String.contains source 'r' then count_readers source 0 else 0 in
  Obj.obj (Internal_format.gather count (fun readers -> Obj.repr (scan_for readers)))

let report input = function
  | Scan_failure problem | Failure problem ->
      publicly (fun () -> fail "scanf: bad input at char number %i: %s" input.characters problem)
  | error -> raise error

let kscanf input recover format = scan_with ~succeed:Obj.obj ~recover input format
let bscanf_opt input format = scan_with ~succeed:Option.some ~recover:(fun _ _ -> None) input format
let bscanf input format = kscanf input report format
let ksscanf text recover format = kscanf (from_string text) recover format
let sscanf text format = bscanf (from_string text) format
let sscanf_opt text format = bscanf_opt (from_string text) format
let scanf format = bscanf stdin format
let scanf_opt format = bscanf_opt stdin format

let format_from_string source (like : 'format) : 'format =
  Obj.magic (publicly (fun () -> checked_format source ~like:(string_of_format like)))

let bscanf_format input like use =
  bscanf input "%S" (fun source -> use (format_from_string source like))

let sscanf_format text like use = bscanf_format (from_string text) like use
let unescaped text = sscanf ("\"" ^ text ^ "\"") "%S%!" Fun.id
