(* Times each case of an area on a small and a large input, and prints nanoseconds for one call.
   Arguments, if any, name the cases to run. *)

let sizes = [ 8; 200_000 ]
let least_seconds = 0.03

let rec nanoseconds calls action =
  let start = Sys.time () in
  for _ = 1 to calls do
    ignore (Sys.opaque_identity (action ()))
  done;
  let seconds = Sys.time () -. start in
  if seconds >= least_seconds then seconds *. 1e9 /. float calls
  else nanoseconds (calls * if seconds *. 8. < least_seconds then 8 else 2) action

(* [prepare size] makes the input, and gives what is timed. *)
let case name prepare =
  if Array.length Sys.argv = 1 || Array.mem name Sys.argv then
    List.iter
      (fun size ->
        let action = prepare (Sys.opaque_identity size) in
        ignore (Sys.opaque_identity (action ()));
        Printf.printf "%s %d %.1f\n%!" name size (nanoseconds 1 action))
      sizes

(* The same, for an action that is applied to an input. *)
let on make name action =
  case name (fun size ->
      let input = make size in
      fun () -> action (Sys.opaque_identity input))

(* The same, for an action that is applied to each number below the size. *)
let[@inline] each name action =
  on Fun.id name (fun size ->
      for index = 0 to size - 1 do
        ignore (Sys.opaque_identity (action index))
      done)

let scramble index = (index * 0x9E3779B1) lsr 7 land 0xFF_FFFF
let numbers size = Array.init size scramble
let floats size = Array.init size (fun index -> float (scramble index) /. 977.)
let words size = Array.init size (fun index -> "w" ^ string_of_int (scramble index))
let text size = String.init size (fun index -> "the quick brown fox ".[scramble index mod 20])
