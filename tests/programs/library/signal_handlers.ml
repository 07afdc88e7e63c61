(* A handler runs while the program computes, and its exception reaches the program. *)
let send name = ignore (Sys.command ("(sleep 0.05; kill -" ^ name ^ " $PPID) &"))
let rec fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)

let () =
  let seen = Atomic.make 0 in
  ignore (Sys.signal Sys.sigusr1 (Sys.Signal_handle (Atomic.set seen)));
  send "USR1";
  while Atomic.get seen = 0 do ignore (Sys.opaque_identity (ref 0)) done;
  Printf.printf "%b\n" (Atomic.get seen = Sys.sigusr1);
  ignore (Sys.signal Sys.sigusr2 (Sys.Signal_handle (fun _ -> raise Exit)));
  try
    send "USR2";
    while true do ignore (Sys.opaque_identity (ref (fib (Sys.opaque_identity 20)))) done
  with Exit -> print_endline "interrupted"

let () =
  try
    send "USR2";
    while true do () done
  with Exit -> print_endline "idle"
