(* The corners of ocamlopt's evaluation order. *)
type r = { a : int; b : int; mutable c : int }

let t n = print_int n; n
let line _ = print_newline ()
let[@inline never] add a b = a + b
let[@inline never] labelled ~a ~b ~c = a + b + c
let[@inline never] unknown f = (print_string "f"; f) (t 1) (t 2)
let ( let+ ) a f = f a
let ( and+ ) a b = print_string "&"; (a, b)

let () =
  line (unknown add);
  line ((print_string "f"; add) (t 1) (t 2));
  line ((let () = print_string "f" in fun a b -> a + b) (t 1) (t 2));
  line ((add (t 1)) (t 2));
  line ((print_string "f"; labelled) ~a:(t 1) ~c:(t 3));
  line (match (t 1, (t 2, t 3)) with a, (b, c) -> a + b + c);
  line (match (t 1, t 2) with a, b -> a + b | exception Exit -> 0);
  let r = { a = 1; b = 2; c = 3 } in
  line (print_int { (print_string "r"; r) with a = (r.c <- 9; t 1); b = t 2 }.c);
  line ((print_string "r"; r).c <- t 1);
  line (t 1 |> add (t 2));
  line (let+ a = t 1 and+ b = t 2 and+ c = t 3 in a + b + c)
