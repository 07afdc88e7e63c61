(* Format's engine, after Oppen, "Prettyprinting" (1980).

   Tokens wait in a queue until their size is known: for a box, its width on one line, and for a
   break, the width up to the next break of its box. A token also leaves once more than a line's
   worth waits behind it, and then counts as infinitely wide. *)

type stag = ..

type formatter_out_functions = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

type formatter_stag_functions = {
  mark_open_stag : stag -> string;
  mark_close_stag : stag -> string;
  print_open_stag : stag -> unit;
  print_close_stag : stag -> unit;
}

(* Which breaks of a box start a new line. *)
type style =
  | Horizontal (* None. *)
  | Vertical (* All. *)
  | All_or_none
  | Packed (* Those that must. *)
  | Structural (* Those that must, and those that lessen the indentation. *)

(* Text, a number of blanks, and more text. *)
type gap = string * int * string

type token =
  | Text of { text : string; start : int; count : int }
  | Break of { fits : gap; breaks : gap }
  | Open_box of style * int
  | Close_box
  | Newline
  | Only_at_line_start (* Applies to the next token. *)
  | Open_table
  | Close_table
  | Set_tab
  | Tab of { blanks : int; offset : int }
  | Open_tag of stag
  | Close_tag

(* While the size is unknown, [size] holds minus the position at which the token came. *)
type item = { token : token; width : int; mutable size : int }

(* [room] is the distance from the box's indentation to the margin. *)
type box = { style : style; room : int }

type formatter = {
  queue : item Queue.t;
  mutable unsized : (int * item) list; (* Innermost first, each with the position of its end. *)
  mutable entered : int; (* The total width of all that came into the queue, plus one. *)
  mutable printed : int; (* The same for all that left it. *)
  mutable depth : int;
  mutable tags : stag list;
  (* The state of the line, which changes as tokens leave. *)
  mutable boxes : box list;
  mutable tables : int list ref list;
  mutable marks : stag list;
  mutable space_left : int;
  mutable indentation : int;
  mutable at_line_start : bool;
  (* Settings. *)
  mutable margin : int;
  mutable max_indent : int;
  mutable least_room : int;
  mutable max_boxes : int;
  mutable ellipsis : string;
  mutable prints_tags : bool;
  mutable marks_tags : bool;
  mutable out : formatter_out_functions;
  mutable stags : formatter_stag_functions;
}

let infinite = 1_000_000_010
let without_top = function [] -> [] | _ :: below -> below

(* Printing the tokens that leave the queue *)

let column f = f.margin - f.space_left
let write f text = f.out.out_string text 0 (String.length text)

let put_text f size text start count =
  f.space_left <- f.space_left - size;
  f.out.out_string text start count;
  f.at_line_start <- false

let put_affix f text =
  let length = String.length text in
  if length > 0 then put_text f length text 0 length

let stay_on_line f (before, blanks, after) =
  put_affix f before;
  f.space_left <- f.space_left - blanks;
  f.out.out_spaces blanks;
  put_affix f after

let start_line f room (before, offset, after) =
  put_affix f before;
  f.out.out_newline ();
  f.at_line_start <- true;
  f.indentation <- min f.max_indent (f.margin - room + offset);
  f.space_left <- f.margin - f.indentation;
  f.out.out_indent f.indentation;
  put_affix f after

let put_newline f =
  match f.boxes with [] -> f.out.out_newline () | box :: _ -> start_line f box.room ("", 0, "")

let put_break f size fits ((before, offset, _) as breaks) { style; room } =
  let overflows = size + String.length before > f.space_left in
  let splits =
    match style with
    | Horizontal -> false
    | Vertical | All_or_none -> true
    | Packed -> overflows
    | Structural -> (not f.at_line_start) && (overflows || f.indentation > f.margin - room + offset)
  in
  if splits then start_line f room breaks else stay_on_line f fits

(* A box that would open past the greatest indentation goes on a new line, if its parent allows. *)
let put_box f size style offset =
  (if column f > f.max_indent then
     match f.boxes with
     | box :: _ when box.style = Horizontal || box.room <= f.space_left -> ()
     | _ -> put_newline f);
  let style = if style = Vertical || size > f.space_left then style else Horizontal in
  f.boxes <- { style; room = f.space_left - offset } :: f.boxes

let put_tab f blanks offset stops =
  let here = column f in
  let stop =
    match (List.find_opt (fun stop -> stop >= here) stops, stops) with
    | Some stop, _ | None, stop :: _ -> stop
    | None, [] -> here
  in
  if stop >= here then stay_on_line f ("", stop - here + blanks, "")
  else start_line f f.margin ("", stop + offset, "")

let skip_next f =
  match Queue.take_opt f.queue with
  | None -> ()
  | Some { width; size; _ } ->
      f.printed <- f.printed - width;
      f.space_left <- f.space_left + size

let on_top stack action = match stack with [] -> () | top :: _ -> action top

let put_token f size = function
  | Text { text; start; count } -> put_text f size text start count
  | Break { fits; breaks } -> on_top f.boxes (fun box -> put_break f size fits breaks box)
  | Open_box (style, offset) -> put_box f size style offset
  | Close_box -> f.boxes <- without_top f.boxes
  | Newline -> put_newline f
  | Only_at_line_start -> if f.indentation <> column f then skip_next f
  | Open_table -> f.tables <- ref [] :: f.tables
  | Close_table -> f.tables <- without_top f.tables
  | Set_tab -> on_top f.tables (fun stops -> stops := List.merge compare !stops [ column f ])
  | Tab { blanks; offset } -> on_top f.tables (fun stops -> put_tab f blanks offset !stops)
  | Open_tag tag ->
      write f (f.stags.mark_open_stag tag);
      f.marks <- tag :: f.marks
  | Close_tag ->
      on_top f.marks (fun tag ->
          f.marks <- without_top f.marks;
          write f (f.stags.mark_close_stag tag))

let rec advance f =
  match Queue.peek_opt f.queue with
  | Some { token; width; size } when size >= 0 || f.entered - f.printed >= f.space_left ->
      Queue.drop f.queue;
      put_token f (if size >= 0 then size else infinite) token;
      f.printed <- f.printed + width;
      advance f
  | _ -> ()

(* Queueing tokens, and learning their sizes *)

let enqueue f item =
  f.entered <- f.entered + item.width;
  Queue.add item f.queue

let enqueue_mark f token = enqueue f { token; width = 0; size = 0 }
let is_visible f = f.depth < f.max_boxes

let send f width token =
  enqueue f { token; width; size = width };
  advance f

let send_if_visible f width token = if is_visible f then send f width token

(* Fixes the size of the innermost waiting token, if it is a box or a break as asked. *)
let settle f ~box =
  match f.unsized with
  | [] -> ()
  | (position, _) :: _ when position < f.printed -> f.unsized <- []
  | (_, item) :: outer ->
      if box = match item.token with Open_box _ -> true | _ -> false then begin
        item.size <- item.size + f.entered;
        f.unsized <- outer
      end

let enqueue_unsized f ~is_break width token =
  let item = { token; width; size = -f.entered } in
  enqueue f item;
  if is_break then settle f ~box:false;
  f.unsized <- (f.entered, item) :: f.unsized

let add_break f width token = if is_visible f then enqueue_unsized f ~is_break:true width token
let whole text = Text { text; start = 0; count = String.length text }

let open_box f style offset =
  f.depth <- f.depth + 1;
  if is_visible f then enqueue_unsized f ~is_break:false 0 (Open_box (style, offset))
  else if f.depth = f.max_boxes then send f (String.length f.ellipsis) (whole f.ellipsis)

(* The outermost box belongs to the formatter, and stays open. *)
let close_box f =
  if f.depth > 1 then begin
    if is_visible f then begin
      enqueue_mark f Close_box;
      settle f ~box:false;
      settle f ~box:true
    end;
    f.depth <- f.depth - 1
  end

let open_table f =
  f.depth <- f.depth + 1;
  send_if_visible f 0 Open_table

let close_table f =
  if f.depth > 1 && is_visible f then begin
    send f 0 Close_table;
    f.depth <- f.depth - 1
  end

let open_tag f tag =
  if f.prints_tags then begin
    f.tags <- tag :: f.tags;
    f.stags.print_open_stag tag
  end;
  if f.marks_tags then enqueue_mark f (Open_tag tag)

let close_tag f =
  if f.marks_tags then enqueue_mark f Close_tag;
  if f.prints_tags then
    on_top f.tags (fun tag ->
        f.tags <- without_top f.tags;
        f.stags.print_close_stag tag)

(* Starting and finishing *)

(* Forgets whatever has not been printed. *)
let restart f =
  Queue.clear f.queue;
  f.unsized <- [];
  f.entered <- 1;
  f.printed <- 1;
  f.depth <- 0;
  f.tags <- [];
  f.boxes <- [];
  f.tables <- [];
  f.marks <- [];
  f.indentation <- 0;
  f.space_left <- f.margin;
  open_box f Packed 0

let finish f ~newline =
  List.iter (fun _ -> close_tag f) f.tags;
  while f.depth > 1 do
    close_box f
  done;
  f.entered <- infinite;
  advance f;
  if newline then f.out.out_newline ();
  restart f

let set_max_indent f limit =
  if limit > 1 && limit < f.margin then begin
    f.max_indent <- limit;
    f.least_room <- f.margin - limit;
    restart f
  end

let set_margin f margin =
  if margin >= 1 then begin
    f.margin <- min margin (infinite - 1);
    set_max_indent f
      (if f.max_indent <= f.margin then f.max_indent
       else max (f.margin - f.least_room) (f.margin / 2))
  end

let create out stags =
  let margin = 78 and least_room = 10 in
  let f =
    { queue = Queue.create (); unsized = []; entered = 1; printed = 1; depth = 0; tags = [];
      boxes = []; tables = []; marks = []; space_left = margin; indentation = 0;
      at_line_start = true; margin; max_indent = margin - least_room; least_room;
      max_boxes = max_int; ellipsis = "."; prints_tags = false; marks_tags = false; out; stags }
  in
  restart f;
  f
