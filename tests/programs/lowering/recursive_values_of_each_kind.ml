(* Cycles through constructors, records, arrays, references, lazy values and closures. *)
type node = { weight : float; mutable next : node; visit : int -> int }
type stream = Cons of int * stream Lazy.t
type knot = Knot of knot ref | Knots of knot array

let[@inline never] build seed =
  let rec ring = seed :: (seed + 1) :: ring
  and first = { weight = 0.5; next = second; visit }
  and second = { weight = float seed; next = first; visit = (fun n -> n + limit) }
  and visit n = if n > limit then List.nth ring n else first.next.visit n
  and limit = (print_string "limit "; 3)
  and count =
    let calls = ref 0 in
    fun n -> incr calls; if n = 0 then !calls else count (n - 1)
  and stream = lazy (Cons (seed, stream))
  and outer = let inner = 7 :: 8 :: outer in inner in
  let (Cons (_, (lazy (Cons (again, _))))) = Lazy.force stream in
  Printf.printf "%d %d %g %d %d %d\n" (visit 1) (visit 5) first.next.next.next.weight (count 4) again
    (List.nth outer 5)

let rec knot = Knot cell and cell = ref knots and knots = Knots [| knot; knots |]

let () =
  build 10;
  build 20;
  match knot with
  | Knot { contents = Knots [| a; b |] } -> Printf.printf "%b %b\n" (a == knot) (b == knots)
  | _ -> print_endline "untied"
