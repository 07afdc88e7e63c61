let hidden = Sys.opaque_identity
let number text = int_of_string (hidden text)

let check _title general inputs =
  let special = Jtrt.this_is_the_right_time general in
  let agrees = List.for_all (fun x -> special x = general x) inputs in
  print_endline (if agrees then "same" else "the results differ")

let integers = [ 0; 1; -7; max_int ]

type expr = Add of expr * expr | Const of int | Var

let rec eval expr x =
  match expr with Add (a, b) -> eval a x + eval b x | Const i -> i | Var -> x

let rec optimise = function
  | Add (Const a, Add (e, Const b)) -> Add (Const (a + b), optimise e)
  | Add (a, b) -> Add (optimise a, optimise b)
  | e -> e

let tree = hidden (Add (Const (number "11"), Add (Var, Const (number "22"))))

(* is leaq 66\(%r13\), %rax; retq *)
let () = check "an evaluator becomes one addition" (fun x -> eval tree x) integers

(* is leaq 66\(%r13\), %rax; retq *)
let () = check "pure work on known data is done once" (fun x -> eval (optimise tree) x) integers

let[@inline never] multiplier x =
  let y = x + x in
  fun z -> z * y

(* is imulq \$2474, %r13, %rax; addq \$-2473, %rax; retq *)
let () = check "a multiplier multiplies by a constant" (multiplier (number "1237")) integers

(* lacks call|\bj[a-z]+ *)
let () =
  check "the runtime's partial applications are seen through"
    (hidden (fun a b c d x -> eval a x + (b * c) + d) tree 2 3 4) integers

let rec power n x = if n = 0 then 1 else x * power (n - 1) x

(* lacks call|\bj[a-z]+ *)
let () = check "recursion on a known number is unfolded" (power (number "13")) integers

let rec count_up known n = if n <= 0 then known else count_up (known + 1) (n - 1)

(* is ([^;]*; ){0,12}[^;]* *)
let () = check "recursion on the argument is not" (count_up (number "2")) [ 0; 1000 ]

let coefficients = List.init (number "6") (fun i -> (i * 100) + 1)

(* lacks call|\bj[a-z]+ *)
let () =
  check "a loop over a known list is unfolded"
    (fun x -> List.fold_left (fun sum c -> (sum * x) + c) 0 coefficients) integers

type term = Name of string | Let of string * term * term | Times of term * term

let rec value env = function
  | Name name -> List.assoc name env
  | Let (name, a, b) -> value ((name, value env a) :: env) b
  | Times (a, b) -> value env a * value env b

let term =
  let name c = String.make 1 (hidden c) in
  hidden (Let (name 'y', Times (Name (name 'x'), Name (name 'x')), Times (Name (name 'y'), Name (name 'x'))))

(* lacks call|\bj[a-z]+ *)
let () = check "names are looked up once" (fun x -> value [ ("x", x) ] term) integers

let char c text at next = at < String.length text && text.[at] = c && next (at + 1)
let sequence a b text at next = a text at (fun at -> b text at next)
let either a b text at next = a text at next || b text at next

let star a text at next =
  let rec from at = a text at (fun later -> later > at && from later) || next at in
  from at

let matcher =
  let char c = hidden (char (hidden c)) in
  hidden (sequence (hidden (star (hidden (either (char 'a') (char 'b'))))) (char 'c'))

let texts = [ ""; "c"; "abbac"; "abca" ]

(* lacks (callq|jmpq) \*|_slow *)
(* has cmpb \$99 *)
let () =
  check "a matcher loses its closures"
    (fun text -> matcher text 0 (fun at -> at = String.length text)) texts

let rec starts_with prefix text i =
  i = String.length prefix
  || (i < String.length text && text.[i] = prefix.[i] && starts_with prefix text (i + 1))

let prefix = String.concat "" (hidden [ "a"; "b"; "c" ])

(* has cmpb \$97.*cmpb \$98.*cmpb \$99 *)
let () = check "a string's characters are constants" (fun text -> starts_with prefix text 0) texts

let cell = ref (number "1237")

(* lacks 1237|247[45] *)
let () = check "a reference is not a constant" (fun x -> x * !cell) integers

let hook : (int -> int) option ref = ref None
let factor = number "1237"
let hooked x = (x * factor) + match !hook with Some f -> f x | None -> 0

(* has imulq \$1237 *)
let () = check "code that names a value of the future is specialised" hooked integers
let future = number "5"
let () = hook := Some (fun x -> x + future)

let flags = Array.make (number "1237") false

(* is imulq \$1237, .*retq *)
let () = check "a narrow array has a constant length" (fun x -> x * Array.length flags) integers
