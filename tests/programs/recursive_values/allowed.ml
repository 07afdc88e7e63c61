(* A right side may store the group's variables, or use them later. *)
type ring = { label : int; next : ring }
type stream = Cons of int * stream Lazy.t
type cell = Cell of cell option ref

let rec cycle = 1 :: 2 :: cycle
let rec left = { label = 1; next = right } and right = { label = 2; next = left }
let rec ones = Cons (1, lazy (match ones with Cons _ -> ones))
let rec named = let tail = 4 :: named in print_string "built "; 3 :: tail
let rec count = let step = 1 in fun n -> if n = 0 then 0 else step + count (n - 1)
let rec knot = Cell (ref (Some knot))
let rec plain = List.length [ 1; 2 ] and read () = plain

let () =
  let (Cons (_, (lazy (Cons (one, _))))) = ones and (Cell inside) = knot in
  Printf.printf "%d %d %d %d %d %b %d\n" (List.nth cycle 5) left.next.next.label one
    (List.nth named 3) (count 3) (Option.get !inside == knot) (read ())
