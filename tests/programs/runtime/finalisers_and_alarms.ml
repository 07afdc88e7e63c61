(* Finalisers run without an explicit collection, and may keep their block. *)
let revived = ref []
let released = ref 0
let rings = ref 0

let[@inline never] register n =
  let block = Bytes.make 10 (Char.chr (65 + (n mod 26))) in
  Gc.finalise (fun block -> revived := block :: !revived) block;
  Gc.finalise_last (fun () -> incr released) (Bytes.create 10)

let () =
  let alarm = Gc.create_alarm (fun () -> incr rings) in
  for n = 1 to 200 do register n done;
  while !rings < 3 || List.length !revived < 150 || !released < 150 do
    ignore (Sys.opaque_identity (Bytes.create 100_000, List.init 100 Fun.id))
  done;
  Gc.delete_alarm alarm;
  Gc.full_major ();
  let is_intact block = block = Bytes.make 10 (Bytes.get block 0) in
  Printf.printf "%b\n" (List.for_all is_intact !revived)
