let now = Jtrt.this_is_the_right_time
let hidden = Sys.opaque_identity
let number text = int_of_string (hidden text)

(* Tail calls take no stack, whether they stay in new code or leave it. *)
let () = Gc.set { (Gc.get ()) with stack_limit = 100_000 }

let () =
  let step = number "1" and back = ref Fun.id in
  back := now (fun n -> if n <= 0 then step else !back (n - step));
  Printf.printf "%d\n" (!back 1_000_000);
  let rec depth n = if n = 0 then 0 else step + depth (n - step) in
  match now depth max_int with
  | n -> print_int n
  | exception Stack_overflow -> print_endline "overflow"

(* The library's lists may be of any length. *)
let () =
  let weights = [ number "2"; 3 ] in
  let scale = now (List.map (fun x -> List.fold_left (fun sum w -> sum + (w * x)) 0 weights)) in
  Printf.printf "%d\n" (List.nth (scale (List.init 200_000 Fun.id)) 199_999)

(* More data than the budget. *)
let () =
  let long = List.init 1500 (fun i -> i + number "1") in
  Printf.printf "%d\n" (now (fun x -> List.length long + x) 1)

(* Partial applications, made in new code and kept. *)
let () =
  let add = hidden (fun a b c d e -> (a * 10000) + (b * 1000) + (c * 100) + (d * 10) + e) in
  let k = number "1" in
  let f = now (fun x -> (add k, add k x, (add k x) 3 4, add k x 3 4, List.map (add k 2 3 4) [ x ])) in
  let a, b, c, d, e = f 2 in
  Gc.full_major ();
  Printf.printf "%d %d %d %d %d\n" (a 2 3 4 5) (b 3 4 5) (c 5) (now d 5) (List.hd e)

(* More arguments than registers. *)
let () =
  let k = float (number "2") in
  let f = now (fun a b c d e f g h i j l m -> k *. float (a + b + c + d + e + f + g + h + i + j + l) +. m) in
  Printf.printf "%g\n" (f 1 2 3 4 5 6 7 8 9 10 11 0.5)

(* Several threads specialise and collect at once, and a loop in new code lets them. *)
let () =
  let stop = Atomic.make false and started = Atomic.make false and one = number "1" in
  let spin = now (fun () -> Atomic.set started true; while not (Atomic.get stop) do () done; one) in
  let spinner = Domain.spawn spin in
  while not (Atomic.get started) do Domain.cpu_relax () done;
  let work base () =
    let names = List.init 3 (fun i -> string_of_int (base + i)) in
    let f = now (fun x -> String.concat x names) in
    Gc.full_major ();
    f "-"
  in
  let other = Domain.spawn (work 10) in
  let mine = work 20 () in
  let theirs = Domain.join other in
  Atomic.set stop true;
  Printf.printf "%s %s %d\n" mine theirs (Domain.join spinner)

(* Specialising needs more stack than most fibers have. *)
type _ Effect.t += Ask : int Effect.t

let () =
  let k = number "3" in
  let body () = now (fun x -> (k * x) + Effect.perform Ask) 4 in
  let rec nested n () = if n = 0 then body () else try nested (n - 1) () with effect Ask, c -> Effect.Deep.continue c n in
  Printf.printf "%d\n" (nested 40 ())
