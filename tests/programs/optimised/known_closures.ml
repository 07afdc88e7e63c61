(* Closures that become variants must still behave as closures. *)
let[@inline never] pick n = if n = 0 then fun x -> x + n else if n = 1 then fun x -> x * n else succ
let[@inline never] adder n = fun x -> x + n

let rec even n = if n = 0 then fun () -> true else odd (n - 1)
and odd n = if n = 0 then fun () -> false else even (n - 1)

type stream = Next of float * (float -> stream)

let rec averages count total =
  Next (total /. count, fun x -> averages (count +. 1.0) (total +. x))

type _ job = Number : (int -> int) -> int job | Real : (float -> float) -> float job

let run : type a. a job -> a -> a = function Number f -> f | Real f -> f
let[@inline never] apply_twice f x = f (f x)
let[@inline never] curried n = if n > 0 then fun a b -> a - b else fun a -> print_int a; ( + ) a

let rec sum_to n continue = if n = 0 then continue 0 else sum_to (n - 1) (fun s -> continue (s + n))

let () =
  List.iter (fun n -> Printf.printf "%d " (pick n 7)) [ 0; 1; 2 ];
  let one = adder 1 and other = adder (Sys.opaque_identity 1) in
  Printf.printf "%b %b " (one == one) (one == other);
  (try ignore (compare (adder 2) (adder 3)) with Invalid_argument text -> print_string text);
  Printf.printf " %b %b\n" (Obj.tag (Obj.repr (pick 1)) = Obj.closure_tag) (even 7 ());
  let (Next (_, more)) = averages 1.0 2.0 in
  let (Next (mean, _)) = more 5.0 in
  Printf.printf "%g %d %g " mean (run (Number (adder 4)) 1) (run (Real sqrt) 9.0);
  Printf.printf "%d %g " (apply_twice (adder 2) 1) (apply_twice (fun x -> x *. mean) 1.0);
  let first = curried 1 5 3 in
  Printf.printf " %d %d %d\n" first (curried 0 5 3) (sum_to 1_000_000 Fun.id);
  let later = Array.init 3 (fun n -> lazy (pick n)) in
  Array.iter (fun f -> Printf.printf "%d " (Lazy.force f 5)) later;
  let handlers = [| (fun () -> raise Exit); (fun () -> failwith "second"); ignore |] in
  Array.iter (fun f -> try f () with error -> print_string (Printexc.to_string error)) handlers;
  print_newline ()
