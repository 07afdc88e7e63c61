(* Pi by the Gauss-Legendre iteration, with no call in the loop: [step] may be inlined. *)
open Float_u.O_dot

let step mean root area scale =
  let next_mean = (mean +. root) /. #2.0 in
  let gap = mean -. next_mean in
  #(next_mean, Float_u.sqrt (mean *. root), area -. (scale *. gap *. gap), #2.0 *. scale)

let[@zero_alloc] [@inline never] estimate one =
  let mutable mean = one in
  let mutable root = one /. Float_u.sqrt #2.0 in
  let mutable area = #0.25 in
  let mutable scale = #1.0 in
  for _ = 1 to 25 do
    let #(next_mean, next_root, next_area, next_scale) = step mean root area scale in
    mean <- next_mean;
    root <- next_root;
    area <- next_area;
    scale <- next_scale
  done;
  (mean +. root) *. (mean +. root) /. (#4.0 *. area)

(* The start value is opaque, so that no compiler can compute an estimate once and reuse it. *)
let run repetitions =
  let mutable total = #0.0 in
  for _ = 1 to repetitions do
    total <- total +. estimate (Float_u.of_float (Sys.opaque_identity 1.0))
  done;
  Float_u.to_float total
