(* A handler that could catch a failed check does not keep a loop from being vectorised. *)
(* => asm Loop_under_handler.add has vaddpd *)
(* --skip-pass=hoist-checks => asm Loop_under_handler.add lacks vaddpd *)
(* => asm Loop_under_handler.multiply has vmulpd *)
(* -O2 => asm Loop_under_handler.multiply lacks vmulpd *)
let[@inline never] add a b n =
  try
    for i = 0 to n do
      a.(i) <- a.(i) +. b.(i)
    done;
    "done"
  with error -> Printexc.exn_slot_name error

let[@inline never] multiply a b c n =
  for j = 0 to n do
    try
      let sum = ref 0. in
      for k = 0 to Array.length a - 1 do
        sum := !sum +. (a.(k) *. b.(k).(j))
      done;
      c.(j) <- !sum
    with _ -> ()
  done

let () =
  for n = 15 to 25 do
    let a = Array.init 20 float and c = Array.make 22 0. in
    print_string (add a (Array.make 30 0.5) n);
    multiply a (Array.init 20 (fun k -> Array.init (40 - k) float)) c n;
    Array.iter print_float (Array.append a c)
  done
