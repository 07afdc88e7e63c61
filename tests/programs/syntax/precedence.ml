(* Each operator prints its own parentheses, so the output is the tree that the parser built. *)
let node name a b = "(" ^ a ^ " " ^ name ^ " " ^ b ^ ")"
let show = print_endline
let a, b, c, d = "a", "b", "c", "d"

module Tracing = struct
  let ( + ) = node "+" and ( - ) = node "-" and ( * ) = node "*" and ( mod ) = node "mod"
  let ( ** ) = node "**" and ( lsl ) = node "lsl" and ( land ) = node "land"
  let ( @ ) = node "@" and ( @@ ) = node "@@" and ( ^^ ) = node "^^" and ( % ) = node "%"
  let ( = ) = node "=" and ( |> ) = node "|>" and ( != ) = node "!=" and ( $ ) = node "$"
  let ( && ) = node "&&" and ( || ) = node "||" and ( := ) = node ":=" and ( &> ) = node "&>"
  let ( += ) = node "+="
  let ( ~- ) x = "(-" ^ x ^ ")" and ( ! ) x = "(!" ^ x ^ ")" and ( ?+ ) x = "(?+" ^ x ^ ")"
  let ( .%() ) = node ".%"
  let ( .%()<- ) x i v = node "<-" (node ".%" x i) v
  let ( .%{;..} ) x indices = node ".%;" x (String.concat ";" (Array.to_list indices))
  let f x = "(f " ^ x ^ ")"
end

let () =
  let open Tracing in
  List.iter show
    [ a + b * c - d; a - b - c; a ** b ** c * d; a lsl b lsl c land d; a mod b % c += d;
      a @ b ^^ c @@ d; a = b |> c != d $ a; a &> b && c && d || a || b; a := b := c || d;
      a + b @ c = d; - a ** b; a ** - b * c; - f a + b; f !a ** b; !a.%(b).%(c);
      f ?+a; a + b.%(c) <- d + a; a.%{b; c} + d; a + if true then b else c + d;
      a * (match () with () -> b + c); (a + let x = b in x + c); (if true then a := b else c);
      a + b [@unknown] * c ];
  List.iter show (a + b :: c * d :: []);
  show (fst (if false then a, b else c, d))

let () =
  let count = ref 0 in
  if false then count := 1; incr count;
  if true then if false then count := 10 else incr count;
  begin end;
  show (string_of_int !count);
  (match Some 1, [ 2; 3 ] with
   | None, _ | _, [] -> show "none"
   | Some x, y :: _ as pair -> show (string_of_int (x + y + List.length (snd pair))));
  (match Some (Some (-1)) with Some Some -1 -> show "nested" | _ -> ());
  match 1, 2 with (1 | 2) as x, y -> show (string_of_int (x - -y)); | _ -> ()
