external id : ('a[@local_opt]) -> ('a[@local_opt]) = "%identity"

let const result _ = result
let compose outer inner x = outer (inner x)
let flip f x y = f y x
let negate test x = not (test x)

(* The printer of exceptions, in prims/exceptions.c, knows this one by its name. *)
exception Finally_raised of exn

let protect ~finally work =
  let clean_up () = try finally () with error -> raise (Finally_raised error) in
  match work () with
  | result ->
      clean_up ();
      result
  | exception error ->
      let trace = Printexc.get_raw_backtrace () in
      clean_up ();
      Printexc.raise_with_backtrace error trace
