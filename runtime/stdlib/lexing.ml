type position = { pos_fname : string; pos_lnum : int; pos_bol : int; pos_cnum : int }

type lexbuf = {
  refill_buff : lexbuf -> unit;
  mutable lex_buffer : bytes;
  mutable lex_buffer_len : int;
  mutable lex_abs_pos : int;
  mutable lex_start_pos : int;
  mutable lex_curr_pos : int;
  mutable lex_last_pos : int;
  mutable lex_last_action : int;
  mutable lex_eof_reached : bool;
  mutable lex_mem : int array;
  mutable lex_start_p : position;
  mutable lex_curr_p : position;
}

(* Positions. A buffer that does not track them holds this very record. *)

let dummy_pos = { pos_fname = ""; pos_lnum = 0; pos_bol = 0; pos_cnum = -1 }
let with_positions lexbuf = lexbuf.lex_curr_p != dummy_pos
let set_filename lexbuf pos_fname = lexbuf.lex_curr_p <- { lexbuf.lex_curr_p with pos_fname }

let set_position lexbuf position =
  lexbuf.lex_curr_p <- { position with pos_fname = lexbuf.lex_curr_p.pos_fname };
  lexbuf.lex_abs_pos <- position.pos_cnum

let new_line lexbuf =
  let here = lexbuf.lex_curr_p in
  if with_positions lexbuf then
    lexbuf.lex_curr_p <- { here with pos_lnum = here.pos_lnum + 1; pos_bol = here.pos_cnum }

(* Buffers *)

let origin name = { pos_fname = name; pos_lnum = 1; pos_bol = 0; pos_cnum = 0 }

let create with_positions refill_buff lex_buffer =
  let start = if with_positions then origin "" else dummy_pos in
  { refill_buff; lex_buffer; lex_buffer_len = 0; lex_abs_pos = 0; lex_start_pos = 0;
    lex_curr_pos = 0; lex_last_pos = 0; lex_last_action = 0; lex_eof_reached = false;
    lex_mem = [||]; lex_start_p = start; lex_curr_p = start }

(* Drops what precedes the current lexeme, and grows the buffer if that is not enough. *)
let make_room lexbuf more =
  let old = lexbuf.lex_buffer and dropped = lexbuf.lex_start_pos in
  let kept = lexbuf.lex_buffer_len - dropped in
  if kept + more > Bytes.length old then lexbuf.lex_buffer <- Bytes.create (2 * Bytes.length old);
  Bytes.blit old dropped lexbuf.lex_buffer 0 kept;
  lexbuf.lex_buffer_len <- kept;
  lexbuf.lex_abs_pos <- lexbuf.lex_abs_pos + dropped;
  lexbuf.lex_start_pos <- 0;
  lexbuf.lex_curr_pos <- lexbuf.lex_curr_pos - dropped;
  lexbuf.lex_last_pos <- lexbuf.lex_last_pos - dropped;
  Array.map_inplace (fun mark -> if mark >= 0 then mark - dropped else mark) lexbuf.lex_mem

let from_function ?(with_positions = true) read =
  let chunk = Bytes.create 512 in
  let refill lexbuf =
    let count = max 0 (read chunk (Bytes.length chunk)) in
    if count = 0 then lexbuf.lex_eof_reached <- true;
    if lexbuf.lex_buffer_len + count > Bytes.length lexbuf.lex_buffer then make_room lexbuf count;
    Bytes.blit chunk 0 lexbuf.lex_buffer lexbuf.lex_buffer_len count;
    lexbuf.lex_buffer_len <- lexbuf.lex_buffer_len + count
  in
  create with_positions refill (Bytes.create 1024)

let from_channel ?with_positions channel =
  from_function ?with_positions (fun chunk count -> input channel chunk 0 count)

let from_string ?(with_positions = true) text =
  let refill lexbuf = lexbuf.lex_eof_reached <- true in
  let lexbuf = create with_positions refill (Bytes.of_string text) in
  { lexbuf with lex_buffer_len = String.length text; lex_eof_reached = true }

let flush_input lexbuf =
  lexbuf.lex_buffer_len <- 0;
  lexbuf.lex_curr_pos <- 0;
  lexbuf.lex_abs_pos <- 0;
  if with_positions lexbuf then lexbuf.lex_curr_p <- origin lexbuf.lex_curr_p.pos_fname

(* Lexemes *)

let sub_lexeme lexbuf start stop = Bytes.sub_string lexbuf.lex_buffer start (stop - start)

let sub_lexeme_opt lexbuf start stop =
  if start < 0 then None else Some (sub_lexeme lexbuf start stop)

let sub_lexeme_char lexbuf index = Bytes.get lexbuf.lex_buffer index

let sub_lexeme_char_opt lexbuf index =
  if index < 0 then None else Some (sub_lexeme_char lexbuf index)

let lexeme lexbuf = sub_lexeme lexbuf lexbuf.lex_start_pos lexbuf.lex_curr_pos
let lexeme_char lexbuf offset = sub_lexeme_char lexbuf (lexbuf.lex_start_pos + offset)
let lexeme_start_p lexbuf = lexbuf.lex_start_p
let lexeme_end_p lexbuf = lexbuf.lex_curr_p
let lexeme_start lexbuf = lexbuf.lex_start_p.pos_cnum
let lexeme_end lexbuf = lexbuf.lex_curr_p.pos_cnum

(* The automaton. Each table but the last is of 16-bit numbers. A state's transitions start at its
   base in [lex_trans], and hold where [lex_check] names the state. The tables that end in "code"
   point in the same way at programs in [lex_code], which set the marks that "as" binds. *)

type lex_tables = {
  lex_base : string;
  lex_backtrk : string;
  lex_default : string;
  lex_trans : string;
  lex_check : string;
  lex_base_code : string;
  lex_backtrk_code : string;
  lex_default_code : string;
  lex_trans_code : string;
  lex_check_code : string;
  lex_code : string;
}

let end_of_input = 256
let[@inline] entry table index = String.get_int16_le table (2 * index)

let[@inline] transition ~base ~check ~moves ~default state symbol =
  let index = entry base state + symbol in
  if entry check index = state then entry moves index else entry default state

(* A program is pairs of bytes, target and source. A source of 255 stands for [here]. *)
let rec run_marks code start marks here =
  let target = String.get_uint8 code start in
  if target <> 255 then begin
    let source = String.get_uint8 code (start + 1) in
    marks.(target) <- (if source = 255 then here else marks.(source));
    run_marks code (start + 2) marks here
  end

let mark_transition tables state symbol lexbuf =
  let program =
    transition ~base:tables.lex_base_code ~check:tables.lex_check_code ~moves:tables.lex_trans_code
      ~default:tables.lex_default_code state symbol
  in
  if program > 0 then run_marks tables.lex_code program lexbuf.lex_mem lexbuf.lex_curr_pos

let[@inline] take_symbol lexbuf =
  let index = lexbuf.lex_curr_pos in
  if index >= lexbuf.lex_buffer_len then end_of_input
  else begin
    lexbuf.lex_curr_pos <- index + 1;
    Bytes.get_uint8 lexbuf.lex_buffer index
  end

(* Gives the action of the longest match, or the complement of the state if the buffer must first
   be refilled. A negative base is the complement of an action that needs no more input. *)
let rec run ~has_marks tables state lexbuf =
  let[@inline] mark programs =
    if has_marks then run_marks tables.lex_code (entry programs state) lexbuf.lex_mem (-1)
  in
  let base = entry tables.lex_base state in
  if base < 0 then begin
    mark tables.lex_base_code;
    lnot base
  end
  else begin
    let accepted = entry tables.lex_backtrk state in
    if accepted >= 0 then begin
      mark tables.lex_backtrk_code;
      lexbuf.lex_last_pos <- lexbuf.lex_curr_pos;
      lexbuf.lex_last_action <- accepted
    end;
    if lexbuf.lex_curr_pos >= lexbuf.lex_buffer_len && not lexbuf.lex_eof_reached then lnot state
    else step ~has_marks tables state lexbuf
  end

and step ~has_marks tables state lexbuf =
  let symbol = take_symbol lexbuf in
  let next =
    transition ~base:tables.lex_base ~check:tables.lex_check ~moves:tables.lex_trans
      ~default:tables.lex_default state symbol
  in
  if next >= 0 then begin
    if has_marks then mark_transition tables state symbol lexbuf;
    if symbol = end_of_input then lexbuf.lex_eof_reached <- false;
    run ~has_marks tables next lexbuf
  end
  else begin
    lexbuf.lex_curr_pos <- lexbuf.lex_last_pos;
    if lexbuf.lex_last_action < 0 then failwith "lexing: empty token" else lexbuf.lex_last_action
  end

(* A negative state is one that [run] gave, and goes on with the same lexeme. *)
let next_action ~has_marks tables state lexbuf =
  if state >= 0 then begin
    lexbuf.lex_start_pos <- lexbuf.lex_curr_pos;
    lexbuf.lex_last_pos <- lexbuf.lex_curr_pos;
    lexbuf.lex_last_action <- -1
  end;
  let action = run ~has_marks tables (max state (lnot state)) lexbuf in
  if action >= 0 && with_positions lexbuf then begin
    let pos_cnum = lexbuf.lex_abs_pos + lexbuf.lex_curr_pos in
    lexbuf.lex_start_p <- lexbuf.lex_curr_p;
    lexbuf.lex_curr_p <- { lexbuf.lex_curr_p with pos_cnum }
  end;
  action

let engine tables state lexbuf = next_action ~has_marks:false tables state lexbuf
let new_engine tables state lexbuf = next_action ~has_marks:true tables state lexbuf
