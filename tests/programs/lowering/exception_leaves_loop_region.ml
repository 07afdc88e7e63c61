(* An exception out of a loop body ends that body's region, and no other. *)
type cell = { mutable value : int; step : int }

let[@inline never] bump (c : cell @ local) = c.value <- c.value + c.step; if c.value > 5 then raise Exit

let[@inline never] run rounds =
  let kept = stack_ { value = 0; step = 1 } in
  for round = 1 to rounds do
    try
      for i = 1 to 10 do
        let c = stack_ { value = i; step = round land 3 } in
        bump c;
        kept.value <- kept.value + c.value
      done
    with Exit ->
      let other = stack_ { value = -100; step = 2 } in
      bump other;
      kept.value <- kept.value + other.value + 98
  done;
  kept.value

let () = Printf.printf "%d\n" (run 400_000)
