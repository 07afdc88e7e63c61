(* Four floats cross a real call, with no annotation. *)
(* --repr=boxed --alloc=heap => heap 104, region 0 *)
(* --infer=no => heap 104, region 0 *)
(* --repr=boxed => heap 64, region 40 *)
(* => heap 0, region 0 *)
(* => asm Float_tuple.step lacks ^(?!v(add|sub|mul|div|sqrt|mov)[a-z]+ [^(]*(\(%rip\))?[^(]*$|retq) *)
(* => asm Float_tuple.step has %xmm3$ *)
(* --repr=boxed --alloc=heap --explain-alloc => says :\d+:3: heap: a block of 40 bytes: it is returned *)
(* --explain-alloc => says :\d+:3: removed: a block of 40 bytes *)
let[@inline never] step a b t p =
  let mean = (a +. b) /. 2.0 in
  (mean, sqrt (a *. b), t -. (p *. (a -. mean)), p +. 1.0)

let rec repeat turns a b t p =
  if turns = 0 then a +. b +. t +. p
  else
    let a, b, t, p = step a b t p in
    repeat (turns - 1) a b t p

let () = print_float (repeat (int_of_string Sys.argv.(1)) 1.0 0.5 0.25 1.0)
