type spec =
  | Unit of (unit -> unit)
  | Bool of (bool -> unit)
  | Set of bool ref
  | Clear of bool ref
  | String of (string -> unit)
  | Set_string of string ref
  | Int of (int -> unit)
  | Set_int of int ref
  | Float of (float -> unit)
  | Set_float of float ref
  | Tuple of spec list
  | Symbol of string list * (string -> unit)
  | Rest of (string -> unit)
  | Rest_all of (string list -> unit)
  | Expand of (string -> string array)

type key = string
type doc = string
type usage_msg = string
type anon_fun = string -> unit

exception Help of string
exception Bad of string

(* Usage *)

exception Help_wanted

let help_keys = [ "-help"; "--help" ]

let find_spec key options =
  List.find_map (fun (k, spec, _) -> if k = key then Some spec else None) options

let with_help options =
  let help key =
    if Option.is_some (find_spec key options) then None
    else Some (key, Unit (fun () -> raise Help_wanted), " Display this list of options")
  in
  options @ List.filter_map help help_keys

let list_symbols opening separator closing = function
  | [] -> "<none>"
  | symbols -> opening ^ String.concat separator symbols ^ closing

let describe (key, spec, doc) =
  let choices = match spec with Symbol (symbols, _) -> list_symbols "{" "|" "}" symbols | _ -> "" in
  if doc = "" then "" else "  " ^ key ^ " " ^ choices ^ doc ^ "\n"

let usage_string options message =
  String.concat "" (message :: "\n" :: List.map describe (with_help options))

let usage options message = prerr_string (usage_string options message)

(* Where a doc's explanation begins: after the argument's name, which ends at a tab or a space. *)
let explanation_start doc =
  let rec after_spaces index =
    if index < String.length doc && doc.[index] = ' ' then after_spaces (index + 1) else index
  in
  match (String.index_opt doc '\t', String.index_opt doc ' ') with
  | Some gap, _ | None, Some gap -> after_spaces (gap + 1)
  | None, None -> String.length doc

let align_to column ((key, spec, doc) as option) =
  let start = explanation_start doc and tab = String.index_opt doc '\t' in
  let doc = String.mapi (fun index c -> if Some index = tab then ' ' else c) doc in
  let blanks count = String.make (max 0 count) ' ' in
  match spec with
  | _ when doc = "" -> option
  | Symbol _ -> (key, spec, "\n" ^ blanks (column - start) ^ blanks 3 ^ doc)
  | _ ->
      let explanation = String.sub doc start (String.length doc - start) in
      let gap = blanks (column - String.length key - start) in
      (key, spec, String.sub doc 0 start ^ gap ^ explanation)

let align ?(limit = max_int) options =
  let options = with_help options in
  let width (key, spec, doc) =
    String.length key + match spec with Symbol _ -> 0 | _ -> explanation_start doc
  in
  let column = List.fold_left (fun widest option -> max widest (width option)) 0 options in
  List.map (align_to (min column limit)) options

(* Parsing *)

type line = { words : string array ref; current : int ref; may_expand : bool }

(* An option as it was written. [attached] is what followed an equals sign in it. *)
type use = { written : string; attached : string option }

let wrong use argument expected =
  let demand = "option '" ^ use.written ^ "' expects " ^ expected in
  raise (Bad ("wrong argument '" ^ argument ^ "'; " ^ demand))

let no_argument use = Option.iter (fun argument -> wrong use argument "no argument") use.attached
let words_left line = Array.length !(line.words) - !(line.current) - 1

(* The argument is consumed only once [receive] has accepted it. *)
let with_argument line use receive =
  match use.attached with
  | Some argument -> receive argument
  | None ->
      if words_left line <= 0 then raise (Bad ("option '" ^ use.written ^ "' needs an argument"));
      receive !(line.words).(!(line.current) + 1);
      incr line.current

let with_parsed line use parse expected receive =
  with_argument line use (fun argument ->
      match parse argument with Some parsed -> receive parsed | None -> wrong use argument expected)

let take_rest line use receive =
  no_argument use;
  while words_left line > 0 do
    with_argument line use receive
  done

let expand line use produce =
  if not line.may_expand then
    invalid_arg "Arg.Expand is is only allowed with Arg.parse_and_expand_argv_dynamic";
  let added = ref [||] in
  with_argument line use (fun argument -> added := produce argument);
  let words = !(line.words) and split = !(line.current) + 1 in
  line.words :=
    Array.concat [ Array.sub words 0 split; !added; Array.sub words split (words_left line) ]

let rec perform line use = function
  | Unit action ->
      no_argument use;
      action ()
  | Set flag -> perform line use (Unit (fun () -> flag := true))
  | Clear flag -> perform line use (Unit (fun () -> flag := false))
  | String receive -> with_argument line use receive
  | Bool receive -> with_parsed line use bool_of_string_opt "a boolean" receive
  | Int receive -> with_parsed line use int_of_string_opt "an integer" receive
  | Float receive -> with_parsed line use float_of_string_opt "a float" receive
  | Set_string cell -> perform line use (String (( := ) cell))
  | Set_int cell -> perform line use (Int (( := ) cell))
  | Set_float cell -> perform line use (Float (( := ) cell))
  | Symbol (symbols, receive) ->
      let parse argument = List.find_opt (String.equal argument) symbols in
      with_parsed line use parse ("one of: " ^ list_symbols "" " " "" symbols) receive
  | Tuple specs ->
      no_argument use;
      List.iter (perform line use) specs
  | Rest receive -> take_rest line use receive
  | Rest_all receive ->
      let rest = ref [] in
      take_rest line use (fun word -> rest := word :: !rest);
      receive (List.rev !rest)
  | Expand produce -> expand line use produce

let perform_option line options written =
  let unknown () =
    if List.mem written help_keys then raise Help_wanted
    else raise (Bad ("unknown option '" ^ written ^ "'"))
  in
  match (find_spec written options, String.index_opt written '=') with
  | Some spec, _ -> perform line { written; attached = None } spec
  | None, None -> unknown ()
  | None, Some sign -> (
      let attached = Some (String.sub written (sign + 1) (String.length written - sign - 1)) in
      match find_spec (String.sub written 0 sign) options with
      | Some spec -> perform line { written; attached } spec
      | None -> unknown ())

let parse_line line options anonymous message =
  let program = if words_left line >= 0 then !(line.words).(!(line.current)) else "(?)" in
  try
    incr line.current;
    while words_left line >= 0 do
      let word = !(line.words).(!(line.current)) in
      if String.starts_with ~prefix:"-" word then perform_option line !options word
      else anonymous word;
      incr line.current
    done
  with
  | Help_wanted -> raise (Help (usage_string !options message))
  | Bad problem -> raise (Bad (program ^ ": " ^ problem ^ ".\n" ^ usage_string !options message))

let current = ref 0

let parse_and_expand_argv_dynamic current words options anonymous message =
  parse_line { words; current; may_expand = true } options anonymous message

let parse_argv_dynamic ?(current = current) words options anonymous message =
  parse_line { words = ref words; current; may_expand = false } options anonymous message

let parse_argv ?current words options anonymous message =
  parse_argv_dynamic ?current words (ref options) anonymous message

let exit_on_failure parse =
  try parse () with
  | Bad text ->
      prerr_string text;
      exit 2
  | Help text ->
      print_string text;
      exit 0

let parse_dynamic options anonymous message =
  exit_on_failure (fun () -> parse_argv_dynamic Sys.argv options anonymous message)

let parse options anonymous message = parse_dynamic (ref options) anonymous message

let parse_expand options anonymous message =
  exit_on_failure (fun () ->
      parse_and_expand_argv_dynamic (ref !current) (ref Sys.argv) (ref options) anonymous message)

(* Arguments in files *)

let read_terminated terminator path =
  let channel = open_in_bin path and text = Buffer.create 256 in
  (try Buffer.add_seq text (Seq.forever (fun () -> input_char channel))
   with End_of_file -> close_in channel);
  match List.rev (String.split_on_char terminator (Buffer.contents text)) with
  | "" :: reversed | reversed -> Array.of_list (List.rev reversed)

let write_terminated terminator path words =
  let channel = open_out_bin path in
  Array.iter (fun word -> output_string channel (word ^ terminator)) words;
  close_out channel

let without_return word =
  if String.ends_with ~suffix:"\r" word then String.sub word 0 (String.length word - 1) else word

let read_arg path = Array.map without_return (read_terminated '\n' path)
let read_arg0 path = read_terminated '\000' path
let write_arg path words = write_terminated "\n" path words
let write_arg0 path words = write_terminated "\000" path words
