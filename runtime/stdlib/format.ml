open Internal_format
include Internal_layout

type tag = string
type stag += String_tag of tag

let pp_infinity = infinite

(* Boxes, breaks and tags *)

let pp_open_box f offset = open_box f Structural offset
let pp_open_hbox f () = open_box f Horizontal 0
let pp_open_vbox f offset = open_box f Vertical offset
let pp_open_hvbox f offset = open_box f All_or_none offset
let pp_open_hovbox f offset = open_box f Packed offset
let pp_close_box f () = close_box f
let pp_open_tbox f () = open_table f
let pp_close_tbox f () = close_table f
let pp_set_tab f () = send_if_visible f 0 Set_tab
let pp_print_tbreak f blanks offset = add_break f blanks (Tab { blanks; offset })
let pp_print_tab f () = pp_print_tbreak f 0 0
let pp_open_stag = open_tag
let pp_close_stag f () = close_tag f

let pp_print_custom_break f ~fits ~breaks =
  let before, blanks, after = fits in
  add_break f (String.length before + blanks + String.length after) (Break { fits; breaks })

let pp_print_break f blanks offset =
  pp_print_custom_break f ~fits:("", blanks, "") ~breaks:("", offset, "")

let pp_print_space f () = pp_print_break f 1 0
let pp_print_cut f () = pp_print_break f 0 0
let pp_force_newline f () = send_if_visible f 0 Newline
let pp_print_if_newline f () = send_if_visible f 0 Only_at_line_start

let flush_with f ~newline =
  finish f ~newline;
  f.out.out_flush ()

let pp_print_flush f () = flush_with f ~newline:false
let pp_print_newline f () = flush_with f ~newline:true

(* Text *)

let pp_print_substring_as ~pos ~len f width text =
  send_if_visible f width (Text { text; start = pos; count = len })

let pp_print_substring ~pos ~len f text = pp_print_substring_as ~pos ~len f len text
let pp_print_as f width text = send_if_visible f width (whole text)
let pp_print_string f text = pp_print_as f (String.length text) text
let pp_print_bytes f bytes = pp_print_string f (Bytes.to_string bytes)
let pp_print_int f number = pp_print_string f (string_of_int number)
let pp_print_float f number = pp_print_string f (string_of_float number)
let pp_print_char f character = pp_print_string f (String.make 1 character)
let pp_print_bool f truth = pp_print_string f (string_of_bool truth)
let pp_print_nothing (_ : formatter) () = ()

let pp_print_text f text =
  let print_word start stop = pp_print_substring ~pos:start ~len:(stop - start) f text in
  let start = ref 0 in
  let end_word stop separate =
    print_word !start stop;
    separate f ();
    start := stop + 1
  in
  String.iteri
    (fun index c ->
      if c = ' ' then end_word index pp_print_space
      else if c = '\n' then end_word index pp_force_newline)
    text;
  if !start < String.length text then print_word !start (String.length text)

let pp_print_iter ?(pp_sep = pp_print_cut) iter print f collection =
  let started = ref false in
  let print_next element =
    if !started then pp_sep f ();
    started := true;
    print f element
  in
  iter print_next collection

let pp_print_list ?pp_sep print f list = pp_print_iter ?pp_sep List.iter print f list
let pp_print_array ?pp_sep print f array = pp_print_iter ?pp_sep Array.iter print f array
let pp_print_seq ?pp_sep print f items = pp_print_iter ?pp_sep Seq.iter print f items

let pp_print_option ?(none = pp_print_nothing) print f = function
  | Some x -> print f x
  | None -> none f ()

let pp_print_result ~ok ~error f = function Ok x -> ok f x | Error e -> error f e

let pp_print_either ~left ~right f = function
  | Either.Left x -> left f x
  | Either.Right x -> right f x

(* Settings *)

let pp_set_margin = set_margin
let pp_get_margin f () = f.margin
let pp_set_max_indent = set_max_indent
let pp_get_max_indent f () = f.max_indent
let pp_set_max_boxes f limit = if limit > 1 then f.max_boxes <- limit
let pp_get_max_boxes f () = f.max_boxes
let pp_over_max_boxes f () = f.depth = f.max_boxes
let pp_set_ellipsis_text f text = f.ellipsis <- text
let pp_get_ellipsis_text f () = f.ellipsis
let pp_set_print_tags f wanted = f.prints_tags <- wanted
let pp_get_print_tags f () = f.prints_tags
let pp_set_mark_tags f wanted = f.marks_tags <- wanted
let pp_get_mark_tags f () = f.marks_tags
let pp_set_formatter_stag_functions f stags = f.stags <- stags
let pp_get_formatter_stag_functions f () = f.stags

let pp_set_tags f wanted =
  pp_set_print_tags f wanted;
  pp_set_mark_tags f wanted

type geometry = { max_indent : int; margin : int }

let geometry_problem { max_indent; margin } =
  if max_indent < 2 then Some "max_indent < 2"
  else if margin <= max_indent then Some "margin <= max_indent"
  else if margin >= infinite then Some "margin >= pp_infinity"
  else None

let check_geometry geometry = geometry_problem geometry = None
let pp_get_geometry f () = { max_indent = pp_get_max_indent f (); margin = pp_get_margin f () }

let pp_update_geometry f change =
  let { max_indent; margin } = change (pp_get_geometry f ()) in
  set_margin f margin;
  set_max_indent f max_indent

let pp_set_geometry f ~max_indent ~margin =
  match geometry_problem { max_indent; margin } with
  | Some problem -> invalid_arg ("Format.pp_set_geometry: " ^ problem)
  | None -> pp_update_geometry f (fun _ -> { max_indent; margin })

let pp_safe_set_geometry f ~max_indent ~margin =
  if check_geometry { max_indent; margin } then pp_set_geometry f ~max_indent ~margin

(* Where the text goes *)

let pp_set_formatter_out_functions f out = f.out <- out
let pp_get_formatter_out_functions f () = f.out

let pp_set_formatter_output_functions f out_string out_flush =
  f.out <- { f.out with out_string; out_flush }

let pp_get_formatter_output_functions f () = (f.out.out_string, f.out.out_flush)
let blank_line = "                                                                                "

let rec write_blanks f count =
  if count > 0 then begin
    f.out.out_string blank_line 0 (min count (String.length blank_line));
    write_blanks f (count - String.length blank_line)
  end

(* Newlines and blanks follow [out_string], even after that is replaced. *)
let direct_to f out_string out_flush =
  let out_newline () = write f "\n" and out_spaces count = write_blanks f count in
  f.out <- { out_string; out_flush; out_newline; out_spaces; out_indent = out_spaces }

let pp_set_formatter_out_channel f channel =
  direct_to f (output_substring channel) (fun () -> flush channel)

let formatter_of_out_functions out =
  let mark opening = function String_tag name -> opening ^ name ^ ">" | _ -> "" in
  create out
    { mark_open_stag = mark "<"; mark_close_stag = mark "</"; print_open_stag = ignore;
      print_close_stag = ignore }

let make_formatter out_string out_flush =
  let f =
    formatter_of_out_functions
      { out_string; out_flush; out_newline = ignore; out_spaces = ignore; out_indent = ignore }
  in
  direct_to f out_string out_flush;
  f

let formatter_of_out_channel channel =
  make_formatter (output_substring channel) (fun () -> flush channel)

let formatter_of_buffer buffer = make_formatter (Buffer.add_substring buffer) ignore

let take_contents buffer =
  let text = Buffer.contents buffer in
  Buffer.reset buffer;
  text

let flush_to_string buffer f =
  finish f ~newline:false;
  take_contents buffer

let with_string_formatter print =
  let buffer = Buffer.create 128 in
  let f = formatter_of_buffer buffer in
  print f;
  flush_to_string buffer f

(* Text goes out only at a flush, so that what different domains print does not interleave. *)
let batching_formatter out_string out_flush =
  let buffer = Buffer.create 512 in
  make_formatter (Buffer.add_substring buffer) (fun () ->
      let text = take_contents buffer in
      out_string text 0 (String.length text);
      out_flush ())

let make_synchronized_formatter out_string out_flush =
  Domain.DLS.new_key (fun () -> batching_formatter out_string out_flush)

let synchronized_formatter_of_out_channel channel =
  make_synchronized_formatter (output_substring channel) (fun () -> flush channel)

type symbolic_output_item =
  | Output_flush
  | Output_newline
  | Output_string of string
  | Output_spaces of int
  | Output_indent of int

type symbolic_output_buffer = symbolic_output_item list ref

let make_symbolic_output_buffer () = ref []
let clear_symbolic_output_buffer items = items := []
let get_symbolic_output_buffer items = List.rev !items
let add_symbolic_output_item items item = items := item :: !items

let flush_symbolic_output_buffer items =
  let all = get_symbolic_output_buffer items in
  clear_symbolic_output_buffer items;
  all

let formatter_of_symbolic_output_buffer items =
  let add = add_symbolic_output_item items in
  formatter_of_out_functions
    { out_string = (fun text start count -> add (Output_string (String.sub text start count)));
      out_flush = (fun () -> add Output_flush);
      out_newline = (fun () -> add Output_newline);
      out_spaces = (fun count -> add (Output_spaces count));
      out_indent = (fun count -> add (Output_indent count)) }

(* The standard formatters belong to the first domain. Each other domain gets its own. *)

let std_formatter = formatter_of_out_channel stdout
let err_formatter = formatter_of_out_channel stderr
let stdbuf = Buffer.create 512
let str_formatter = formatter_of_buffer stdbuf

let per_domain first make =
  let key = Domain.DLS.new_key make in
  Domain.DLS.set key first;
  fun () -> Domain.DLS.get key

let standard_for_domain channel () =
  let f = batching_formatter (output_substring channel) (fun () -> flush channel) in
  Domain.at_exit (pp_print_flush f);
  f

let get_std_formatter = per_domain std_formatter (standard_for_domain stdout)
let get_err_formatter = per_domain err_formatter (standard_for_domain stderr)
let get_stdbuf = per_domain stdbuf (fun () -> Buffer.create 512)
let get_str_formatter = per_domain str_formatter (fun () -> formatter_of_buffer (get_stdbuf ()))
let flush_str_formatter () = flush_to_string (get_stdbuf ()) (get_str_formatter ())

let () =
  at_exit (fun () ->
      pp_print_flush (get_std_formatter ()) ();
      pp_print_flush (get_err_formatter ()) ())

(* Formats: the % directives of Printf, and those that begin with @ *)

let peek cursor offset =
  let index = cursor.position + offset in
  if index < String.length cursor.source then Some cursor.source.[index] else None

let skip cursor count = cursor.position <- cursor.position + count

let take_literal cursor =
  let { source; position = start; _ } = cursor in
  let is_plain index =
    index < String.length source && source.[index] <> '%' && source.[index] <> '@'
  in
  while is_plain cursor.position do
    skip cursor 1
  done;
  String.sub source start (cursor.position - start)

(* What stands between < and > at the cursor, if [accept] makes sense of it. *)
let take_bracketed cursor accept =
  let { source; position; _ } = cursor in
  match if peek cursor 0 = Some '<' then String.index_from_opt source position '>' else None with
  | None -> None
  | Some stop ->
      let meaning = accept (String.sub source (position + 1) (stop - position - 1)) in
      if Option.is_some meaning then cursor.position <- stop + 1;
      meaning

let integers text =
  let words = List.filter (fun word -> word <> "") (String.split_on_char ' ' text) in
  let numbers = List.filter_map int_of_string_opt words in
  if List.compare_lengths numbers words = 0 then numbers else []

let take_break cursor =
  let accept text =
    match integers text with
    | [ blanks ] -> Some (blanks, 0)
    | [ blanks; offset ] -> Some (blanks, offset)
    | _ -> None
  in
  Option.value (take_bracketed cursor accept) ~default:(1, 0)

let take_width cursor =
  take_bracketed cursor (fun text -> match integers text with [ width ] -> Some width | _ -> None)

let open_described_box f description =
  let invalid () = failwith ("invalid box description \"" ^ String.escaped description ^ "\"") in
  let text = String.trim description and split = ref 0 in
  while !split < String.length text && text.[!split] >= 'a' && text.[!split] <= 'z' do
    incr split
  done;
  let offset =
    match String.trim (String.sub text !split (String.length text - !split)) with
    | "" -> 0
    | digits -> ( match int_of_string_opt digits with Some offset -> offset | None -> invalid ())
  in
  match String.sub text 0 !split with
  | "" | "b" -> open_box f Structural offset
  | "h" -> open_box f Horizontal offset
  | "v" -> open_box f Vertical offset
  | "hv" -> open_box f All_or_none offset
  | "hov" -> open_box f Packed offset
  | _ -> invalid ()

(* The printers that %a and %t are given either take the formatter or return a string. *)
type printers = Take_formatter | Return_string

(* [width] is what a preceding @<n> says that the next piece of text counts as. *)
let rec run printers f cursor width =
  let print text =
    pp_print_as f (Option.value width ~default:(String.length text)) text
  in
  match peek cursor 0 with
  | None -> ()
  | Some '@' ->
      skip cursor 1;
      run printers f cursor (run_command printers f cursor print)
  | Some '%' when peek cursor 1 = Some ',' ->
      skip cursor 2;
      run printers f cursor width
  | Some first ->
      if first = '%' then run_directive printers f cursor print else print (take_literal cursor);
      run printers f cursor None

and run_directive printers f cursor print =
  let text = render_directive cursor in
  match (cursor.stop, printers) with
  | (End | Internal_format.Text), _ -> print text
  | Flush, _ -> pp_print_flush f ()
  | Subformat, _ -> within_subformat cursor (fun inner -> run printers f inner None)
  | (Printer | Printer_with_argument), Take_formatter -> ignore (call_printer cursor (Obj.repr f))
  | (Printer | Printer_with_argument), Return_string ->
      print (Obj.obj (call_printer cursor (Obj.repr ())))

(* The <...> after @[ or @{, which is itself a format. *)
and take_description printers cursor =
  match take_bracketed cursor Option.some with
  | None -> ""
  | Some source when not (String.contains source '%') -> source
  | Some source ->
      let inner = Internal_format.cursor source cursor.arguments in
      let text = with_string_formatter (fun f -> run printers f inner None) in
      cursor.arguments <- inner.arguments;
      text

(* Gives the width for the next piece of text, if the command sets one. *)
and run_command printers f cursor print =
  match peek cursor 0 with
  | Some '<' when Option.is_some (take_width { cursor with stop = End }) -> take_width cursor
  | Some '%' when peek cursor 1 = Some '%' ->
      skip cursor 2;
      pp_print_string f "%";
      None
  | None | Some '%' ->
      print "@";
      None
  | Some letter ->
      skip cursor 1;
      run_letter printers f cursor letter;
      None

and run_letter printers f cursor = function
  | '[' -> open_described_box f (take_description printers cursor)
  | ']' -> close_box f
  | '{' -> open_tag f (String_tag (take_description printers cursor))
  | '}' -> close_tag f
  | ',' -> pp_print_cut f ()
  | ' ' -> pp_print_space f ()
  | ';' ->
      let blanks, offset = take_break cursor in
      pp_print_break f blanks offset
  | '\n' -> pp_force_newline f ()
  | '?' -> pp_print_flush f ()
  | '.' -> pp_print_newline f ()
  | '@' -> pp_print_char f '@'
  | other ->
      pp_print_char f '@';
      pp_print_char f other

let kdprintf continue format =
  apply format (fun cursor -> continue (fun f ->
      run Take_formatter f { cursor with position = 0 } None))

let kfprintf continue f format =
  apply format (fun cursor ->
      run Take_formatter f cursor None;
      continue f)

let to_string printers continue format =
  apply format (fun cursor -> continue (with_string_formatter (fun f ->
      run printers f cursor None)))

let kasprintf continue format = to_string Take_formatter continue format
let ksprintf continue format = to_string Return_string continue format
let ikfprintf continue f format = apply format (fun _ -> continue f)
let[@inline never] fprintf f format = kfprintf ignore f format
let[@inline never] asprintf format = kasprintf Fun.id format
let[@inline never] sprintf format = ksprintf Fun.id format
let[@inline never] dprintf format = kdprintf Fun.id format
let ifprintf f format = ikfprintf ignore f format
let[@inline never] printf format = kdprintf (fun print -> print (get_std_formatter ())) format
let[@inline never] eprintf format = kdprintf (fun print -> print (get_err_formatter ())) format

(* The same operations on the domain's standard formatter *)

let open_box x = pp_open_box (get_std_formatter ()) x
let close_box () = pp_close_box (get_std_formatter ()) ()
let open_hbox () = pp_open_hbox (get_std_formatter ()) ()
let open_vbox x = pp_open_vbox (get_std_formatter ()) x
let open_hvbox x = pp_open_hvbox (get_std_formatter ()) x
let open_hovbox x = pp_open_hovbox (get_std_formatter ()) x
let print_string x = pp_print_string (get_std_formatter ()) x
let print_substring ~pos ~len text = pp_print_substring (get_std_formatter ()) ~pos ~len text
let print_bytes x = pp_print_bytes (get_std_formatter ()) x
let print_as width text = pp_print_as (get_std_formatter ()) width text
let print_substring_as ~pos ~len width text =
  pp_print_substring_as (get_std_formatter ()) ~pos ~len width text
let print_int x = pp_print_int (get_std_formatter ()) x
let print_float x = pp_print_float (get_std_formatter ()) x
let print_char x = pp_print_char (get_std_formatter ()) x
let print_bool x = pp_print_bool (get_std_formatter ()) x
let print_space () = pp_print_space (get_std_formatter ()) ()
let print_cut () = pp_print_cut (get_std_formatter ()) ()
let print_break blanks offset = pp_print_break (get_std_formatter ()) blanks offset
let force_newline () = pp_force_newline (get_std_formatter ()) ()
let print_if_newline () = pp_print_if_newline (get_std_formatter ()) ()
let print_flush () = pp_print_flush (get_std_formatter ()) ()
let print_newline () = pp_print_newline (get_std_formatter ()) ()
let set_margin x = pp_set_margin (get_std_formatter ()) x
let get_margin () = pp_get_margin (get_std_formatter ()) ()
let set_max_indent x = pp_set_max_indent (get_std_formatter ()) x
let get_max_indent () = pp_get_max_indent (get_std_formatter ()) ()
let set_geometry ~max_indent ~margin = pp_set_geometry (get_std_formatter ()) ~max_indent ~margin
let safe_set_geometry ~max_indent ~margin =
  pp_safe_set_geometry (get_std_formatter ()) ~max_indent ~margin
let update_geometry x = pp_update_geometry (get_std_formatter ()) x
let get_geometry () = pp_get_geometry (get_std_formatter ()) ()
let set_max_boxes x = pp_set_max_boxes (get_std_formatter ()) x
let get_max_boxes () = pp_get_max_boxes (get_std_formatter ()) ()
let over_max_boxes () = pp_over_max_boxes (get_std_formatter ()) ()
let open_tbox () = pp_open_tbox (get_std_formatter ()) ()
let close_tbox () = pp_close_tbox (get_std_formatter ()) ()
let set_tab () = pp_set_tab (get_std_formatter ()) ()
let print_tab () = pp_print_tab (get_std_formatter ()) ()
let print_tbreak blanks offset = pp_print_tbreak (get_std_formatter ()) blanks offset
let set_ellipsis_text x = pp_set_ellipsis_text (get_std_formatter ()) x
let get_ellipsis_text () = pp_get_ellipsis_text (get_std_formatter ()) ()
let open_stag x = pp_open_stag (get_std_formatter ()) x
let close_stag () = pp_close_stag (get_std_formatter ()) ()
let set_tags x = pp_set_tags (get_std_formatter ()) x
let set_print_tags x = pp_set_print_tags (get_std_formatter ()) x
let set_mark_tags x = pp_set_mark_tags (get_std_formatter ()) x
let get_print_tags () = pp_get_print_tags (get_std_formatter ()) ()
let get_mark_tags () = pp_get_mark_tags (get_std_formatter ()) ()
let set_formatter_out_channel x = pp_set_formatter_out_channel (get_std_formatter ()) x
let set_formatter_output_functions write flush =
  pp_set_formatter_output_functions (get_std_formatter ()) write flush
let get_formatter_output_functions () = pp_get_formatter_output_functions (get_std_formatter ()) ()
let set_formatter_out_functions x = pp_set_formatter_out_functions (get_std_formatter ()) x
let get_formatter_out_functions () = pp_get_formatter_out_functions (get_std_formatter ()) ()
let set_formatter_stag_functions x = pp_set_formatter_stag_functions (get_std_formatter ()) x
let get_formatter_stag_functions () = pp_get_formatter_stag_functions (get_std_formatter ()) ()
