(* A leaf's case runs at the call, with its loop and its effect, and exactly once. *)
(* --alloc=heap => asm Leaf_cases.eval has \$12345[\s\S]+\$12345 *)
(* --alloc=heap --skip-pass=unroll-recursion => asm Leaf_cases.eval lacks \$12345[\s\S]+\$12345 *)
type expr = Var of int | Tick | Sub of expr * expr | Let of expr * expr

let ticks = ref 0
let rec nth n = function [] -> raise Not_found | x :: rest -> if n = 0 then x else nth (n - 1) rest

let rec eval env = function
  | Var n -> nth n env
  | Tick ->
      ticks := (!ticks + 1) lor 6172;
      !ticks
  | Sub (a, b) -> eval env a - eval env b
  | Let (a, b) -> eval (eval env a :: env) b

let rec random depth =
  if Random.int 4 >= depth then if Random.bool () then Tick else Var (Random.int 3)
  else if Random.bool () then Sub (random (depth - 1), random (depth - 1))
  else Let (random (depth - 1), random (depth - 1))

let () =
  for _ = 1 to 200 do
    print_int (try eval [ 1; 2 ] (random 6) with Not_found -> !ticks)
  done
