(* An array of float records, and a mutable int64 field, hold their numbers in place. *)
(* --repr=boxed => heap 48, region 0 *)
(* => heap 0, region 0 *)
type point = { x : float; y : float }
type counter = { mutable count : int64 }

let points = Array.make 4 { x = 1.0; y = 2.0 }
let counter = { count = 0L }

let[@inline never] shift i =
  let p = points.(i land 3) in
  points.(i land 3) <- { x = p.y; y = p.x +. 1.0 };
  counter.count <- Int64.succ counter.count

let () =
  for i = 1 to int_of_string Sys.argv.(1) do
    shift i
  done;
  Printf.printf "%g %Ld" points.(1).y counter.count
