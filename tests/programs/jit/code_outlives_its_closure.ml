(* Code stays while a stack returns into it, and what it made stays after it has gone. *)
open Effect.Deep

type _ Effect.t += Pause : unit Effect.t

let now = Jtrt.this_is_the_right_time
let number text = int_of_string (Sys.opaque_identity text)

(* New code takes the place of any that has been freed. *)
let[@inline never] churn () =
  Gc.full_major ();
  for i = 1 to 2 do ignore (Sys.opaque_identity (now (fun x -> x * i))) done;
  Gc.full_major ()

(* The code has no constants on the heap, and its caller keeps nothing, so only the return address
   leads to it. There are several, as a stale word may keep any one alive. *)
let slots = Array.make 6 Fun.id
let during = ref ignore

let[@inline never] fill () =
  Array.iteri (fun k _ -> slots.(k) <- now (fun x -> !during (); (k * x) + 1)) slots

let[@inline never] call_once k x =
  let f = slots.(k) in
  slots.(k) <- Fun.id;
  f x

let () =
  fill ();
  let next = ref 0 in
  let call_next () = incr next; Printf.printf "%d " (call_once (!next - 1) 10) in
  during := (fun () -> if !next < Array.length slots then call_next () else churn ());
  call_next ();
  print_newline ()

let () =
  fill ();
  let suspended : (unit, int) continuation list ref = ref [] in
  let effc (type a) (e : a Effect.t) : ((a, int) continuation -> int) option =
    match e with Pause -> Some (fun k -> suspended := k :: !suspended; 0) | _ -> None
  in
  during := (fun () -> Effect.perform Pause);
  Array.iteri (fun k _ -> ignore (try_with (call_once k) 100 { effc })) slots;
  churn ();
  List.iter (fun k -> Printf.printf "%d " (continue k ())) !suspended;
  print_newline ()

let[@inline never] results text =
  let k = number text in
  now (fun () -> ([ k; k + 1 ], Int64.of_int k, float k, [||], fun x -> x + k)) ()

let () =
  let list, wide, real, empty, add = results "40" in
  churn ();
  Printf.printf "%d %Ld %g %d %d\n" (List.nth list 1) wide real (Array.length empty) (add 2)

(* A cycle through a specialised closure is garbage like any other. *)
let freed = ref 0

let[@inline never] make_cycle i =
  let self = ref Fun.id in
  Gc.finalise (fun _ -> incr freed) self;
  self := now (fun x -> if x = 0 then i else !self (x - 1));
  ignore (!self 2)

let () =
  for i = 1 to 6 do make_cycle i done;
  churn ();
  Printf.printf "%b\n" (!freed >= 3)
