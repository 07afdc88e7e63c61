(* A thread that spins without allocating does not hold collections up. *)
let () =
  let finished = Atomic.make false and started = Atomic.make false in
  let spinner =
    Domain.spawn (fun () ->
      Atomic.set started true;
      while not (Atomic.get finished) do () done)
  in
  while not (Atomic.get started) do () done;
  for _ = 1 to 20 do Gc.full_major () done;
  Atomic.set finished true;
  Domain.join spinner;
  print_endline "collected"
