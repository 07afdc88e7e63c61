(* With threads, an array of records is flat unless two of them can reach it, and see half a write.
   Each turn stores in one array of each kind, and only the shared three need a new record. *)
(* => heap 72, region 0 *)
(* --repr=boxed => heap 96, region 0 *)
type pair = { x : float; y : float }

let turns = int_of_string Sys.argv.(1)
let named = Array.make 2 { x = 0.; y = 1. }
let[@inline never] read_named () = named.(turns land 1).x

let[@inline never] work () =
  let own = Array.make 2 { x = 0.; y = 2. } and captured = Array.make 2 { x = 0.; y = 3. } in
  let inner = Array.make 2 { x = 0.; y = 4. } in
  let outer = [ inner ] in
  for turn = 1 to turns do
    let x = float turn and i = turn land 1 in
    own.(i) <- { x; y = x };
    named.(i) <- { x; y = x +. 1. };
    captured.(i) <- { x; y = x +. 2. };
    inner.(i) <- { x; y = x +. 3. }
  done;
  let read () = List.fold_left (fun sum a -> sum +. a.(0).y) (read_named () +. captured.(1).y) outer in
  Domain.join (Domain.spawn read) +. own.(0).y

let () = print_float (work ())
