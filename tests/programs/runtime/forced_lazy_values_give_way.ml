(* The collector may replace a forced suspension by its result. It stays forced, and keeps its
   identity. *)
type stream = Next of int * stream Lazy.t

let rec from n = Next (n, lazy (from (n + 1)))
let rec nth (Next (n, rest)) index = if index = 0 then n else nth (Lazy.force rest) (index - 1)

let survives make =
  let cells = Array.init 100 (fun n -> lazy (make n)) in
  let copies = Array.copy cells and results = Array.map Lazy.force cells in
  Gc.full_major ();
  Array.for_all Lazy.is_val cells
  && Array.for_all2 ( == ) cells copies
  && Array.for_all2 (fun cell result -> compare (Lazy.force cell) result = 0) cells results

let () =
  let stream = from 0 in
  let far = nth stream 100_000 in
  Gc.full_major ();
  Printf.printf "%d %d\n" far (nth stream 100_001);
  List.iter (Printf.printf "%b\n")
    [ survives Fun.id;
      survives float;
      survives string_of_int;
      survives (fun n -> [ n ]);
      survives (fun n -> Lazy.from_val [ n ]);
      survives (fun n -> lazy (string_of_int n) |> fun inner -> ignore (Lazy.force inner); inner) ]
