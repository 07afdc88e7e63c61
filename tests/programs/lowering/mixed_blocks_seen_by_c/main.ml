(* C sees the same mixed blocks in every variant: the values first, then the raw words. *)
type sample = { mutable level : float#; label : string; range : #(int64# * int) }
type reading = Missing | Taken of int32# * sample

let first = { level = #1.5; label = "probe"; range = #(#40L, 2) }

external total : reading -> float# = "unused" "reading_total" [@@noalloc]

let () =
  let reading = Taken (#100l, first) in
  Printf.printf "%g\n" (Float_u.to_float (total reading));
  first.level <- Float_u.add first.level #0.25;
  let #(low, step) = first.range in
  Printf.printf "%g %Ld %d\n" (Float_u.to_float (total reading)) (Int64_u.to_int64 low) step
