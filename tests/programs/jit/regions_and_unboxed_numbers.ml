let now = Jtrt.this_is_the_right_time
let hidden = Sys.opaque_identity
let number text = int_of_string (hidden text)

let rec sum (list @ local) = match list with [] -> 0 | x :: rest -> x + sum rest
let rec scaled weights x = exclave_ match weights with [] -> [] | w :: rest -> (w * x) :: scaled rest x
let weights = List.init (number "4") succ

(* A result in the caller's region, and an exception that leaves one. *)
let () =
  let build = now (fun x -> exclave_ scaled weights x) in
  let checked =
    now (fun x ->
        let list = stack_ (x :: scaled weights x) in
        List.iter (fun w -> if w * 1000 = x then raise Exit) weights;
        let total = sum list in
        total + 0)
  in
  let total = ref 0 in
  for x = 1 to 5000 do
    let list = build x in
    total := !total + sum list + try checked x with Exit -> -1
  done;
  Printf.printf "%d\n" !total

type mixed = { name : string; scale : float#; offset : int64# }

let () =
  let m = hidden { name = "m"; scale = Float_u.of_float (float (number "3")); offset = #5L } in
  let f =
    now (fun (x : float#) (n : int64#) -> #(Float_u.mul x m.scale, Int64_u.add n m.offset, m.name))
  in
  let #(x, n, name) = f #1.5 #2L in
  Printf.printf "%g %Ld %s\n" (Float_u.to_float x) (Int64_u.to_int64 n) name;
  let partial = now (hidden f #2.5) in
  let #(x, n, _) = partial #4L in
  Printf.printf "%g %Ld\n" (Float_u.to_float x) (Int64_u.to_int64 n)

let () =
  let k = number "2" in
  let rec count n () =
    if n = 0 then k
    else
      let a, b = Toy.fork_join2 (count (n - 1)) (count (n - 1)) in
      a + b
  in
  Printf.printf "%d\n" (now (fun n -> count n ()) 10)
