(* An abbreviation may reach itself under a polymorphic variant, also one that another type supplies. *)
type 'self arithmetic = [ `Number of int | `Sum of 'self * 'self ]
type plain = plain arithmetic
type signed = [ signed arithmetic | `Minus of signed ]
type 'a same = 'a and twice = int same same
type 'pair first = 'a constraint 'pair = 'a * _

let rec value : signed -> twice = function
  | `Number n -> n
  | `Sum (a, b) -> value a + value b
  | `Minus a -> -value a

let small : plain = `Sum (`Number 1, `Number 2)
let result : (int * string) first = value (`Minus (small :> signed))
let () = Printf.printf "%d\n" result
