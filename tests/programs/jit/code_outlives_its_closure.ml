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

let[@inline never] make text (during : unit -> unit) =
  let k = number text and log = ref [] and during = Sys.opaque_identity (ref during) in
  now (fun x ->
      !during ();
      log := k :: !log;
      (k * x) + List.length !log)

let () = Printf.printf "%d\n" (make "7" churn 6)

let () =
  let suspended : (unit, int) continuation option ref = ref None in
  let effc (type a) (e : a Effect.t) : ((a, int) continuation -> int) option =
    match e with Pause -> Some (fun k -> suspended := Some k; 0) | _ -> None
  in
  ignore (try_with (fun () -> make "9" (fun () -> Effect.perform Pause) 5) () { effc });
  churn ();
  Printf.printf "%d\n" (continue (Option.get !suspended) ())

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
