type t = Number of int | X | Y | Negate of t | Add of t * t | Subtract of t * t | Multiply of t * t

let rec evaluate expression x y =
  match expression with
  | Number n -> n
  | X -> x
  | Y -> y
  | Negate a -> -evaluate a x y
  | Add (a, b) -> evaluate a x y + evaluate b x y
  | Subtract (a, b) -> evaluate a x y - evaluate b x y
  | Multiply (a, b) -> evaluate a x y * evaluate b x y

let words text =
  let spaced = Buffer.create 16 in
  String.iter
    (function
      | ('(' | ')') as c -> Printf.bprintf spaced " %c " c
      | '\n' | '\r' -> Buffer.add_char spaced ' '
      | c -> Buffer.add_char spaced c)
    text;
  List.filter (( <> ) "") (String.split_on_char ' ' (Buffer.contents spaced))

let close expression = function
  | ")" :: rest -> (expression, rest)
  | _ -> failwith "a parenthesis is not closed"

(* term: x | y | NUMBER | "(" "-" term ")" | "(" term OPERATOR term ")" *)
let rec term = function
  | "x" :: rest -> (X, rest)
  | "y" :: rest -> (Y, rest)
  | "(" :: "-" :: rest ->
    let a, rest = term rest in
    close (Negate a) rest
  | "(" :: rest -> (
    let operation make rest =
      let b, rest = term rest in
      close (make b) rest
    in
    match term rest with
    | a, "+" :: rest -> operation (fun b -> Add (a, b)) rest
    | a, "-" :: rest -> operation (fun b -> Subtract (a, b)) rest
    | a, "*" :: rest -> operation (fun b -> Multiply (a, b)) rest
    | _ -> failwith "an operator is missing")
  | number :: rest -> (Number (int_of_string number), rest)
  | [] -> failwith "the expression ends early"

let read path = fst (term (words (In_channel.with_open_bin path In_channel.input_all)))

let[@inline never] checksum f calls =
  let sum = ref 0 in
  for i = 1 to calls do
    sum := !sum + f i (i lxor 0x55)
  done;
  !sum
