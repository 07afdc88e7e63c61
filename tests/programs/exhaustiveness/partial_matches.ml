(* Each of these misses a value that exists, and so must keep its Match_failure. *)
[@@@warning "-8"]

module Hidden : sig type t type _ tag = Int : int tag | Own : t tag val own : int tag option end = struct
  type t = int
  type _ tag = Int : int tag | Own : t tag
  let own = Some Own
end

type _ tag = Int : int tag | Flag : bool tag
type packed = Pack : 'a tag * 'a -> packed
type empty = |

let attempt f x = print_endline (match f x with () -> "matched" | exception Match_failure _ -> "failed")
let any : type a. a tag -> unit = function Int -> ()

let () =
  attempt (function Some Hidden.Int | None -> ()) Hidden.own;
  attempt any Flag;
  attempt (fun (Pack (Int, _)) -> ()) (Pack (Flag, true));
  attempt (function Pack (Int, _) | Pack (Flag, true) -> ()) (Pack (Flag, false));
  attempt (function (None : empty Lazy.t option) -> ()) (Some (lazy (failwith "never forced")));
  attempt (function '\001' .. '\255' -> ()) '\000';
  attempt (function true -> () | b when b -> ()) false;
  attempt (function [||] | [| _ |] -> ()) [| 1; 2 |];
  attempt (function Not_found -> ()) Exit
