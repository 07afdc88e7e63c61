(* Two domains take turns. *)
module Binary = Semaphore.Binary

let () =
  let ping = Binary.make true and pong = Binary.make false and log = ref [] in
  let play own other mark () =
    for _ = 1 to 500 do
      Binary.acquire own;
      log := mark :: !log;
      Binary.release other
    done
  in
  let partner = Domain.spawn (play pong ping 1) in
  play ping pong 0 ();
  Domain.join partner;
  Printf.printf "%b\n" (List.rev !log = List.init 1000 (fun n -> n mod 2));
  let permits = Semaphore.Counting.make 2 in
  List.init 3 (fun _ -> Semaphore.Counting.try_acquire permits) |> List.iter (Printf.printf "%b\n")
