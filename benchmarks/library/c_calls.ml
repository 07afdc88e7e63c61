open Timing

external add : int -> int -> int = "timed_add"
external add_noalloc : int -> int -> int = "timed_add" [@@noalloc]
external halve : float -> float = "timed_halve"
external pair : int -> int * int = "timed_pair"
external apply : (int -> int) -> int -> int = "timed_apply"
external finalised : unit -> Obj.t = "timed_finalised"
external root : int ref -> unit = "timed_root"

let () =
  each "finalised" (fun _ -> finalised ());
  each "global_root" (fun n -> root (ref n));
  each "plain" (add 1);
  each "noalloc" (add_noalloc 1);
  each "boxed_float" (fun n -> halve (float n));
  each "allocating" pair;
  each "callback" (apply succ)
