type t = { re : float; im : float }

let zero = { re = 0.; im = 0. }
let one = { re = 1.; im = 0. }
let i = { re = 0.; im = 1. }
let neg z = { re = -.z.re; im = -.z.im }
let conj z = { z with im = -.z.im }
let add a b = { re = a.re +. b.re; im = a.im +. b.im }
let sub a b = { re = a.re -. b.re; im = a.im -. b.im }
let mul a b = { re = (a.re *. b.re) -. (a.im *. b.im); im = (a.re *. b.im) +. (a.im *. b.re) }

(* Smith's method: scaling by the divisor's larger part avoids overflow. *)
let div a b =
  if abs_float b.re >= abs_float b.im then
    let ratio = b.im /. b.re in
    let scale = b.re +. (ratio *. b.im) in
    { re = (a.re +. (ratio *. a.im)) /. scale; im = (a.im -. (ratio *. a.re)) /. scale }
  else
    let ratio = b.re /. b.im in
    let scale = b.im +. (ratio *. b.re) in
    { re = ((ratio *. a.re) +. a.im) /. scale; im = ((ratio *. a.im) -. a.re) /. scale }

let inv z = div one z
let norm2 z = (z.re *. z.re) +. (z.im *. z.im)
let norm z = hypot z.re z.im
let arg z = atan2 z.im z.re
let polar length angle = { re = cos angle *. length; im = sin angle *. length }

(* The root's larger part is sqrt ((|re| + norm) / 2), again scaled against overflow. *)
let sqrt z =
  let x = abs_float z.re and y = abs_float z.im in
  if x = 0. && y = 0. then zero
  else
    let ratio, size = if x >= y then (y /. x, x) else (x /. y, y) in
    let lean = if x >= y then 1. else ratio in
    let larger = sqrt size *. sqrt (0.5 *. (lean +. sqrt (1. +. (ratio *. ratio)))) in
    if z.re >= 0. then { re = larger; im = 0.5 *. z.im /. larger }
    else { re = 0.5 *. y /. larger; im = (if z.im >= 0. then larger else -.larger) }

let exp z = polar (exp z.re) z.im
let log z = { re = log (norm z); im = arg z }
let pow base exponent = exp (mul exponent (log base))
