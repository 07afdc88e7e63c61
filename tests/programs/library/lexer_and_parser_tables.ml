(* The engines behind ocamllex and ocamlyacc, on small tables that are built here. *)
let table numbers =
  let bytes = Buffer.create 16 in
  List.iter (Buffer.add_int16_le bytes) numbers;
  Buffer.contents bytes

(* State 0 starts, and state 1 is inside a run of a's (action 0). States 2 and 3 are the actions for
   a comma and for the end of input. *)
let lexer_tables =
  let move = function 97 | 354 -> 1 | 44 -> 2 | 256 -> 3 | _ -> 0 in
  let owner index = if move index = 0 then -1 else index / 257 in
  Lexing.
    { lex_base = table [ 0; 257; -2; -3 ]; lex_backtrk = table [ -1; 0; -1; -1 ];
      lex_default = table [ -1; -1; 0; 0 ]; lex_trans = table (List.init 514 move);
      lex_check = table (List.init 514 owner); lex_base_code = ""; lex_backtrk_code = "";
      lex_default_code = ""; lex_trans_code = ""; lex_check_code = ""; lex_code = "" }

type token = Word of int | Comma | End

let rec next state lexbuf =
  match Lexing.engine lexer_tables state lexbuf with
  | 0 -> Word (String.length (Lexing.lexeme lexbuf))
  | 1 -> Comma
  | 2 -> End
  | paused -> lexbuf.refill_buff lexbuf; next paused lexbuf

(* pair: Word Comma Word. The tokens are numbered 2, 3 and 0, and the entry point is token 1. *)
let parser_tables =
  let finish env =
    Printf.printf "%d-%d " (Parsing.rhs_start 4) (Parsing.symbol_end ());
    raise (Parsing.YYexit (Obj.repr (Parsing.peek_val env 2 * Parsing.peek_val env 0)))
  in
  Parsing.
    { actions = [| finish; finish |]; transl_const = [| 3; 0 |]; transl_block = [| 2 |];
      lhs = table [ 0; 0 ]; len = table [ 0; 4 ]; defred = table [ 0; 0; 0; 0; 1 ];
      dgoto = table [ 0 ]; sindex = table [ 4; 8; 12; 16; 0 ]; rindex = table [ 0; 0; 0; 0; 0 ];
      gindex = table [ 0 ]; tablesize = 19;
      table = table (List.init 20 (function 5 -> 1 | 10 -> 2 | 15 -> 3 | 18 -> 4 | _ -> 0));
      check = table (List.init 20 (function 5 -> 1 | 10 | 18 -> 2 | 15 -> 3 | _ -> -1));
      error_function = print_string; names_const = ""; names_block = "" }

let trickle text =
  let position = ref 0 in
  Lexing.from_function (fun chunk _ ->
      let count = min 100 (String.length text - !position) in
      String.blit text !position chunk 0 count;
      position := !position + count;
      count)

let () =
  List.iter
    (fun text ->
      match Parsing.yyparse parser_tables 1 (next 0) (trickle text) with
      | product -> Printf.printf "%d\n" product
      | exception Failure message -> print_endline message
      | exception Parsing.Parse_error -> Printf.printf " %b\n" (Parsing.is_current_lookahead End))
    [ "aa,aaa"; String.make 900 'a' ^ "," ^ String.make 3000 'a'; "a,"; "a,,"; "a?" ]
