(* An LALR(1) automaton over Berkeley yacc's packed tables, with yacc's error recovery. *)

open Lexing

(* A symbol on the stack, with the state that it led to. *)
type frame = { state : int; meaning : Obj.t; start : position; stop : position }

type parser_env = {
  mutable stack : frame list;
  mutable rule_length : int; (* Of the rule whose action is running. *)
  mutable lookahead : int; (* A token's number, or [no_token]. *)
  mutable token : frame; (* The last one read. *)
  mutable quiet_shifts : int; (* How many tokens must be shifted before the next error is told. *)
}

type parse_tables = {
  actions : (parser_env -> Obj.t) array;
  transl_const : int array;
  transl_block : int array;
  lhs : string;
  len : string;
  defred : string;
  dgoto : string;
  sindex : string;
  rindex : string;
  gindex : string;
  tablesize : int;
  table : string;
  check : string;
  error_function : string -> unit;
  names_const : string;
  names_block : string;
}

exception Parse_error
exception YYexit of Obj.t

let no_token = -1
let end_token = 0
let error_token = 256
let bottom = { state = 0; meaning = Obj.repr (); start = dummy_pos; stop = dummy_pos }
let create lookahead token = { stack = []; rule_length = 0; lookahead; token; quiet_shifts = 0 }

(* What actions may ask *)

let running = ref (create no_token bottom)
let frame_at depth env = match List.drop depth env.stack with frame :: _ -> frame | [] -> bottom
let peek_val env depth = Obj.obj (frame_at depth env).meaning
let rhs index = frame_at (!running.rule_length - index) !running
let rhs_start_pos index = (rhs index).start
let rhs_end_pos index = (rhs index).stop
let symbol_end_pos () = (frame_at 0 !running).stop

let rec first_nonempty_start index =
  if index > !running.rule_length then symbol_end_pos ()
  else if rhs_start_pos index <> rhs_end_pos index then rhs_start_pos index
  else first_nonempty_start (index + 1)

let symbol_start_pos () = first_nonempty_start 1
let symbol_start () = (symbol_start_pos ()).pos_cnum
let symbol_end () = (symbol_end_pos ()).pos_cnum
let rhs_start index = (rhs_start_pos index).pos_cnum
let rhs_end index = (rhs_end_pos index).pos_cnum
let parse_error (_ : string) = ()

(* A parse keeps its stack to itself, so nothing is left of it to clear. *)
let clear_parser () = ()
let tracing = Atomic.make false
let set_trace wanted = Atomic.exchange tracing wanted

let trace state step =
  if Atomic.get tracing then prerr_endline ("State " ^ string_of_int state ^ ": " ^ step ())

(* The automaton *)

let entry table index = String.get_int16_le table (2 * index)

(* The entry for [key] in the row that starts at [row], or -1. *)
let find tables row key =
  let index = row + key in
  if row <> 0 && index >= 0 && index <= tables.tablesize && entry tables.check index = key then
    entry tables.table index
  else -1

let token_number tables token =
  if Obj.is_int token then tables.transl_const.(Obj.obj token)
  else tables.transl_block.(Obj.tag token)

let read_token tables env token lexbuf =
  env.lookahead <- token_number tables token;
  let meaning = if Obj.is_int token then Obj.repr () else Obj.field token 0 in
  env.token <- { state = 0; meaning; start = lexbuf.lex_start_p; stop = lexbuf.lex_curr_p }

let state env = (frame_at 0 env).state

let shift env target =
  trace (state env) (fun () -> "shift to state " ^ string_of_int target);
  env.stack <- { env.token with state = target } :: env.stack

(* Pops states until one can shift the error token. If that was just done, drops a token instead. *)
let rec recover tables env =
  if env.quiet_shifts = 3 then
    if env.lookahead = end_token then raise Parse_error else env.lookahead <- no_token
  else
    match env.stack with
    | [] -> raise Parse_error
    | frame :: below ->
        let target = find tables (entry tables.sindex frame.state) error_token in
        if target >= 0 then begin
          env.quiet_shifts <- 3;
          shift env target
        end
        else begin
          env.stack <- below;
          recover tables env
        end

let reduce tables env rule =
  trace (state env) (fun () -> "reduce by rule " ^ string_of_int rule);
  let length = entry tables.len rule and nonterminal = entry tables.lhs rule in
  let stop = (frame_at 0 env).stop in
  let start = if length = 0 then stop else (frame_at (length - 1) env).start in
  let target = find tables (entry tables.gindex nonterminal) (frame_at length env).state in
  let state = if target >= 0 then target else entry tables.dgoto nonterminal in
  env.rule_length <- length;
  match tables.actions.(rule) env with
  | meaning -> env.stack <- { state; meaning; start; stop } :: List.drop length env.stack
  | exception Parse_error ->
      env.stack <- List.drop (max 0 (length - 1)) env.stack;
      recover tables env

let act_on_lookahead tables env =
  let target = find tables (entry tables.sindex (state env)) env.lookahead in
  let rule =
    if target >= 0 then -1 else find tables (entry tables.rindex (state env)) env.lookahead
  in
  if target >= 0 then begin
    env.lookahead <- no_token;
    env.quiet_shifts <- max 0 (env.quiet_shifts - 1);
    shift env target
  end
  else if rule >= 0 then reduce tables env rule
  else begin
    if env.quiet_shifts = 0 then tables.error_function "syntax error";
    recover tables env
  end

(* Only an exception ends it: the action of the entry rule raises YYexit. *)
let rec run tables env lexer lexbuf =
  let rule = entry tables.defred (state env) in
  if rule <> 0 then reduce tables env rule
  else begin
    if env.lookahead = no_token then read_token tables env (Obj.repr (lexer lexbuf)) lexbuf;
    act_on_lookahead tables env
  end;
  run tables env lexer lexbuf

let stopped_at = ref (fun (_ : Obj.t) -> false)
let is_current_lookahead token = !stopped_at (Obj.repr token)

let yyparse tables entry_token lexer lexbuf =
  let outer = !running and env = create entry_token { bottom with stop = lexbuf.lex_curr_p } in
  running := env;
  try run tables env lexer lexbuf
  with outcome -> (
    running := outer;
    match outcome with
    | YYexit result -> Obj.obj result
    | error ->
        let last = env.lookahead in
        (stopped_at := fun token -> token_number tables token = last);
        raise error)
