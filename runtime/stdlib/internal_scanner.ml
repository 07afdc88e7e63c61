(* Scanf's input, and how each kind of token is read from it. *)

(* Scanf passes it on as Scan_failure. *)
exception Mismatch of string

module Scanning = struct
  type in_channel = {
    text : string; (* What comes first. *)
    read : unit -> int; (* The next byte after that, or -1. *)
    name : string;
    channel : Stdlib.in_channel option;
    token : Buffer.t;
    mutable ahead : int; (* What [read] gave and nothing has consumed, or [nothing]. *)
    mutable characters : int; (* These three count what has been consumed. *)
    mutable lines : int;
    mutable tokens : int;
  }

  type scanbuf = in_channel
  type file_name = string

  let nothing = -2
  let at_end = -1

  let create ?(text = "") name channel read =
    let token = Buffer.create 32 in
    { text; read; name; channel; token; ahead = nothing; characters = 0; lines = 0; tokens = 0 }

  let from_string text = create ~text "unnamed character string" None (fun () -> at_end)

  let from_function get =
    create "unnamed function" None (fun () -> try Char.code (get ()) with End_of_file -> at_end)

  let of_channel name channel ~on_end =
    create name (Some channel) (fun () ->
        try input_byte channel
        with End_of_file ->
          on_end channel;
          at_end)

  let from_channel channel = of_channel "unnamed Stdlib input channel" channel ~on_end:ignore
  let stdin = of_channel "-" Stdlib.stdin ~on_end:ignore
  let open_in path = if path = "-" then stdin else of_channel path (open_in path) ~on_end:close_in
  let open_in_bin = open_in
  let from_file = open_in
  let from_file_bin = open_in
  let close_in input = Option.iter close_in input.channel
  let name_of_input input = input.name
  let beginning_of_input input = input.characters = 0

  let[@inline] peek input =
    if input.ahead = nothing then
      input.ahead <-
        (if input.characters < String.length input.text then
           Char.code (String.unsafe_get input.text input.characters)
         else input.read ());
    input.ahead

  let end_of_input input = peek input = at_end
end

open Scanning

let fail format = Printf.ksprintf (fun message -> raise (Mismatch message)) format

(* Characters *)

let skip input =
  if input.ahead = Char.code '\n' then input.lines <- input.lines + 1;
  input.characters <- input.characters + 1;
  input.ahead <- nothing

let current input = if end_of_input input then raise End_of_file else Char.unsafe_chr input.ahead
let[@inline] next_is test input = (not (end_of_input input)) && test (Char.unsafe_chr input.ahead)
let is_blank = function ' ' | '\t' | '\n' | '\r' -> true | _ -> false

let expect input wanted =
  let found = current input in
  if found = wanted then skip input else fail "looking for %C, found %C" wanted found

(* A character of the format's own text. *)
let match_literal input = function
  | ' ' ->
      while next_is is_blank input do
        skip input
      done
  | '\n' ->
      if current input = '\r' then skip input;
      expect input '\n'
  | wanted -> expect input wanted

(* Tokens. A field is the input, cut off after a width. *)

type field = { input : in_channel; mutable width : int }

let take_token { input; _ } =
  let text = Buffer.contents input.token in
  Buffer.clear input.token;
  input.tokens <- input.tokens + 1;
  text

let discard field =
  field.width <- field.width - 1;
  skip field.input

let store field character =
  Buffer.add_char field.input.token character;
  discard field

let[@inline] has test field = field.width > 0 && next_is test field.input

let[@inline] accept test field =
  let found = has test field in
  if found then store field (current field.input);
  found

let[@inline] accept_all test field =
  while accept test field do
    ()
  done

(* There are one or two choices. *)
let[@inline] accept_one_of choices field =
  accept (fun c -> c = choices.[0] || c = choices.[String.length choices - 1]) field

let too_short what =
  fail "scanning of %s failed: the specified length was too short for token" what

(* The next character, where the token cannot end yet. *)
let inside what field =
  if field.width <= 0 then too_short what
  else if end_of_input field.input then
    fail "scanning of %s failed: premature end of file occurred before end of token" what
  else current field.input

(* Numbers *)

let digit_value = function
  | '0' .. '9' as c -> Char.code c - Char.code '0'
  | ('a' .. 'f' | 'A' .. 'F') as c -> (Char.code c lor 32) - Char.code 'a' + 10
  | _ -> max_int

let rec any_digits base field =
  accept_all (fun c -> digit_value c < base) field;
  if has (fun c -> c = '_') field then begin
    discard field;
    any_digits base field
  end

let some_digits base field =
  if field.width <= 0 then too_short (if base = 10 then "decimal digits" else "digits");
  let first = current field.input in
  if digit_value first >= base then
    fail "character %C is not a %s digit" first
      (match base with
      | 2 -> "valid binary"
      | 8 -> "valid octal"
      | 10 -> "decimal"
      | _ -> "valid hexadecimal");
  any_digits base field

let sign field =
  match current field.input with ('+' | '-') as sign -> store field sign | _ -> ()

let prefixed_digits field =
  if not (accept_one_of "0" field) then some_digits 10 field
  else if accept_one_of "xX" field then some_digits 16 field
  else if accept_one_of "o" field then some_digits 8 field
  else if accept_one_of "b" field then some_digits 2 field
  else any_digits 10 field

(* The text of an integer, as int_of_string reads it. *)
let integer conversion field =
  let unsigned prefix base =
    Buffer.add_string field.input.token prefix;
    some_digits base field
  in
  (match conversion with
  | 'u' -> unsigned "0u" 10
  | 'o' -> unsigned "0o" 8
  | 'x' | 'X' -> unsigned "0x" 16
  | _ ->
      sign field;
      if conversion = 'i' then prefixed_digits field else some_digits 10 field);
  take_token field

(* What follows a float's whole part. Tells whether there was anything. *)
let fraction_and_exponent base precision field =
  let has_point = accept_one_of "." field in
  if has_point && has (fun c -> digit_value c < base) field then begin
    let beyond = field.width - min field.width precision in
    field.width <- field.width - beyond;
    any_digits base field;
    field.width <- field.width + beyond
  end;
  let has_exponent = accept_one_of (if base = 16 then "pP" else "eE") field in
  if has_exponent then begin
    sign field;
    some_digits 10 field
  end;
  has_point || has_exponent

let float_token field = float_of_string (take_token field)

let decimal_float precision field =
  sign field;
  any_digits 10 field;
  ignore (fraction_and_exponent 10 precision field);
  float_token field

let source_float precision field =
  let malformed () = fail "no dot or exponent part found in float token" in
  if not (has (fun _ -> true) field) then malformed ();
  sign field;
  if not (has (fun c -> digit_value c < 10) field) then malformed ();
  let base = if accept_one_of "0" field && accept_one_of "xX" field then 16 else 10 in
  any_digits base field;
  if not (fraction_and_exponent base precision field || base = 16) then malformed ();
  float_token field

let hexadecimal_float precision field =
  let malformed () = fail "not a valid float in hexadecimal notation" in
  let word =
    String.iter (fun letter ->
        if not (accept (fun c -> Char.lowercase_ascii c = letter) field) then malformed ())
  in
  if not (has (fun _ -> true) field) then malformed ();
  sign field;
  if accept_one_of "nN" field then word "an"
  else if accept_one_of "iI" field then word "nfinity"
  else begin
    word "0x";
    any_digits 16 field;
    ignore (fraction_and_exponent 16 precision field)
  end;
  float_token field

(* Text *)

let word stopper field =
  (match stopper with
  | None -> accept_all (fun c -> not (is_blank c)) field
  | Some stopper ->
      accept_all (fun c -> c <> stopper) field;
      if has (fun _ -> true) field then discard field);
  take_token field

(* Membership in a set written as between %[ and ]. *)
let rec in_ranges set index c =
  index < String.length set
  &&
  if index + 2 < String.length set && set.[index + 1] = '-' then
    (c >= set.[index] && c <= set.[index + 2]) || in_ranges set (index + 3) c
  else if set.[index] = '%' && index + 1 < String.length set then
    c = set.[index + 1] || in_ranges set (index + 2) c
  else c = set.[index] || in_ranges set (index + 1) c

let members set stopper field =
  let belongs c = if set.[0] = '^' then not (in_ranges set 1 c) else in_ranges set 0 c in
  accept_all (fun c -> belongs c && Some c <> stopper) field;
  (match stopper with
  | Some stopper when not (end_of_input field.input) -> expect field.input stopper
  | _ -> ());
  take_token field

let character field =
  store field (current field.input);
  (take_token field).[0]

let boolean field =
  (match current field.input with
  | 't' -> field.width <- 4
  | 'f' -> field.width <- 5
  | other -> fail "the character %C cannot start a boolean" other);
  let text = word None field in
  match bool_of_string_opt text with Some truth -> truth | None -> fail "invalid boolean '%s'" text

(* Literals of OCaml source *)

(* Reads [count] digits, and stays on the last one. *)
let escaped_code base count field =
  let digits =
    String.init count (fun index ->
        if index > 0 then discard field;
        let c = current field.input in
        if digit_value c < base then c else fail "illegal escape character %C" c)
  in
  let code = String.fold_left (fun code c -> (base * code) + digit_value c) 0 digits in
  if code > 255 then fail "bad character decimal encoding \\%s" digits else Char.chr code

let escape field =
  store field
    (match inside "a Char" field with
    | ('\\' | '\'' | '"') as c -> c
    | 'n' -> '\n'
    | 't' -> '\t'
    | 'b' -> '\b'
    | 'r' -> '\r'
    | '0' .. '9' -> escaped_code 10 3 field
    | 'x' ->
        discard field;
        escaped_code 16 2 field
    | other -> fail "illegal escape character %C" other)

let delimiter quote field =
  expect field.input quote;
  field.width <- field.width - 1

let quoted_character field =
  delimiter '\'' field;
  (match inside "a Char" field with
  | '\\' ->
      discard field;
      escape field
  | c -> store field c);
  ignore (inside "a Char" field);
  delimiter '\'' field;
  (take_token field).[0]

(* After a backslash, a line end and the blanks that follow it stand for nothing. *)
let string_escape field =
  if inside "a String" field = '\r' then discard field;
  if inside "a String" field <> '\n' then escape field
  else begin
    discard field;
    while inside "a String" field = ' ' do
      discard field
    done
  end

let quoted_string field =
  delimiter '"' field;
  while inside "a String" field <> '"' do
    match current field.input with
    | '\\' ->
        discard field;
        string_escape field
    | c -> store field c
  done;
  discard field;
  take_token field
