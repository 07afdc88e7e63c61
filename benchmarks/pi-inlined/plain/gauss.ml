(* Pi by the Gauss-Legendre iteration, with no call in the loop if the compiler inlines [step]. *)

let steps = 25

let step mean root area scale =
  let next_mean = (mean +. root) /. 2.0 in
  let gap = mean -. next_mean in
  (next_mean, sqrt (mean *. root), area -. (scale *. gap *. gap), 2.0 *. scale)

let rec refine remaining mean root area scale =
  if remaining = 0 then (mean +. root) *. (mean +. root) /. (4.0 *. area)
  else
    let mean, root, area, scale = step mean root area scale in
    refine (remaining - 1) mean root area scale

let[@inline never] estimate one = refine steps one (one /. sqrt 2.0) 0.25 1.0

(* The start value is opaque, so that no compiler can compute an estimate once and reuse it. *)
let run repetitions =
  let total = ref 0.0 in
  for _ = 1 to repetitions do
    total := !total +. estimate (Sys.opaque_identity 1.0)
  done;
  !total
