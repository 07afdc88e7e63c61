(* A handler's exception ends a loop of any form, and reaches the nearest handler. *)
let send () = ignore (Sys.command "(sleep 0.02; kill -USR1 $PPID) &")
let rec spin n = if n = -1 then n else spin ((n + 1) land 255)
let churn cells = while Array.length cells > 0 do cells.(0) <- [ Array.length cells ] done

let interrupted name action =
  try
    send ();
    action ()
  with Sys.Break -> print_endline name

let () =
  Sys.set_signal Sys.sigusr1 (Sys.Signal_handle (fun _ -> raise Sys.Break));
  let turns = ref 0 in
  (try
     send ();
     while true do turns := !turns lor 1 done
   with Sys.Break -> print_endline "while");
  (match
     send ();
     for i = 0 to max_int do turns := !turns + Sys.opaque_identity i done
   with
  | () -> ()
  | exception Sys.Break -> print_endline "for");
  (try
     send ();
     print_int (spin 0)
   with Sys.Break -> print_endline "tail calls");
  interrupted "allocating" (fun () -> churn [| [] |]);
  interrupted "library" (fun () -> Seq.iter ignore (Seq.ints 0));
  try
    Fun.protect
      ~finally:(fun () -> print_endline "finally")
      (fun () ->
        send ();
        while true do () done)
  with Sys.Break -> print_endline "protected"
