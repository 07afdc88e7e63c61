(* None of these may draw a warning. *)
[@@@warnerror "+8+11"]

type _ value = Int : int -> int value | Flag : bool -> bool value | Both : 'a value * 'b value -> ('a * 'b) value
type (_, _) equal = Same : ('a, 'a) equal
type empty = |
type switch = { on : bool; level : int option }

let number : int value -> int = function Int n -> n
let alike : type a. a value -> a value -> bool = fun x y ->
  match x, y with Int a, Int b -> a = b | Flag a, Flag b -> a = b | Both _, Both _ -> false
let refuted : (int, string) equal option -> int = function None -> 0 | Some _ -> .
let together (type a) : (a, int) equal * (a, bool) equal -> int = function _ -> .
let success : (int, empty) result -> int = function Ok n -> n
let half = function '\000' .. 'm' -> 0 | 'n' .. '\255' -> 1
let tags = function `A -> 0 | `B true -> 1 | `B false -> 2
let state = function { on = true; _ } -> 0 | { level = None; _ } -> 1 | { on = false; level = Some n } -> n
let lists = function [], _ | _, [] -> 0 | [ _ ], _ :: _ -> 1 | _ :: _ :: _, _ -> 2
let forced = function lazy true -> 1 | lazy false -> 0
let guarded = function n when n > 0 -> 1 | n when n < 0 -> -1 | _ -> 0
let[@warning "-8"] first (x :: _) = x
let second l = (match l with _ :: x :: _ -> x) [@warning "-partial-match"]

let () =
  List.iter print_int
    [ number (Int 4); Bool.to_int (alike (Flag true) (Flag true)); refuted None; success (Ok 5);
      half 'z'; tags (`B false); state { on = false; level = Some 7 }; lists ([ 1 ], [ 2 ]);
      forced (lazy true); guarded 0; first [ 8 ]; second [ 8; 9 ] ];
  print_newline ()
