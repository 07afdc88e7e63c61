(* Regular expressions as closures. A matcher takes the text, a position, and what to do with each
   position that a match can end at. *)
type t = string -> int -> (int -> bool) -> bool

let empty : t = fun _ at next -> next at

let range low high : t =
 fun text at next -> at < String.length text && low <= text.[at] && text.[at] <= high && next (at + 1)

let char c : t = fun text at next -> at < String.length text && text.[at] = c && next (at + 1)
let sequence (a : t) (b : t) : t = fun text at next -> a text at (fun at -> b text at next)
let either (a : t) (b : t) : t = fun text at next -> a text at next || b text at next

let star (a : t) : t =
 fun text at next ->
  let rec from at = a text at (fun later -> later > at && from later) || next at in
  from at

(* choice: item* ("|" choice)?     item: atom ("*" | "+" | "?")?
   atom: "(" choice ")" | "[" (CHAR | CHAR "-" CHAR)+ "]" | CHAR *)
let rec choice pattern =
  match items pattern with
  | a, '|' :: rest ->
    let b, rest = choice rest in
    (either a b, rest)
  | last -> last

and items = function
  | ([] | ('|' | ')') :: _) as rest -> (empty, rest)
  | pattern ->
    let a, rest = item pattern in
    let b, rest = items rest in
    (sequence a b, rest)

and item pattern =
  match atom pattern with
  | a, '*' :: rest -> (star a, rest)
  | a, '+' :: rest -> (sequence a (star a), rest)
  | a, '?' :: rest -> (either a empty, rest)
  | once -> once

and atom = function
  | '(' :: rest -> (
    match choice rest with a, ')' :: rest -> (a, rest) | _ -> failwith "a group is not closed")
  | '[' :: rest -> members rest
  | c :: rest -> (char c, rest)
  | [] -> failwith "the pattern ends early"

and members pattern =
  let a, rest =
    match pattern with
    | low :: '-' :: high :: rest -> (range low high, rest)
    | c :: rest -> (char c, rest)
    | [] -> failwith "a class is not closed"
  in
  match rest with
  | ']' :: rest -> (a, rest)
  | rest ->
    let b, rest = members rest in
    (either a b, rest)

(* Whether the pattern in the file matches the whole of a text. *)
let read path =
  let pattern = String.trim (In_channel.with_open_bin path In_channel.input_all) in
  let matcher = fst (choice (List.of_seq (String.to_seq pattern))) in
  fun text -> matcher text 0 (fun at -> at = String.length text)

let texts =
  let names = [| "ada"; "grace.hopper"; "alan_t1912"; "Edsger"; "j.mc.carthy"; "robin..m" |] in
  let hosts = [| "example.com"; "mail.example.org"; "a.b.c.example.net"; "example.test"; "x" |] in
  Array.init 64 (fun i -> names.(i mod Array.length names) ^ "@" ^ hosts.(i mod Array.length hosts))

let[@inline never] count matches calls =
  let found = ref 0 in
  for i = 1 to calls do
    if matches texts.(i land 63) then incr found
  done;
  !found
