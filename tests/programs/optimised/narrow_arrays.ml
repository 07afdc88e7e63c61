(* Arrays of small integers, through each function that makes or copies one. *)
let n = Sys.opaque_identity 11
let attempt f = try f () with Invalid_argument message -> print_endline message

let show flags =
  Array.iter (fun flag -> print_char (if flag then '1' else '0')) flags;
  Printf.printf " %d\n" (Array.length flags)

let sieve limit =
  let is_prime = Array.make (limit + 1) true in
  Array.fill is_prime 0 2 false;
  for i = 2 to limit do
    if is_prime.(i) then
      for multiple = 2 to limit / i do
        is_prime.(i * multiple) <- false
      done
  done;
  is_prime

let () =
  let primes = sieve n in
  show primes;
  show (Array.sub primes 3 5);
  show (Array.append primes (Array.map not primes));
  show (Array.append [||] (Array.append (Array.copy primes) [||]));
  show (Array.init (n - 11) (fun i -> i > 0));
  show (if n > 0 then [||] else primes);
  Array.blit primes 0 primes 2 9;
  Array.blit [||] 0 primes 12 0;
  show primes;
  attempt (fun () -> primes.(n + 1) <- true);
  attempt (fun () -> show (Array.make (-n) true));
  attempt (fun () -> show (Array.make (Sys.max_array_length + n) true));
  attempt (fun () -> show (Array.sub primes 10 3));
  print_int (Array.fold_left (fun count flag -> count + Bool.to_int flag) 0 (sieve (n * 10_000)));
  print_newline ()

let () =
  let grid = Array.make_matrix n n '.' in
  for i = 0 to n - 1 do
    grid.(i).(i * 3 mod n) <- "\255#\128".[i mod 3]
  done;
  Array.iter (fun row -> Array.iter (fun c -> Printf.printf "%x" (Char.code c / 16)) row) grid;
  print_newline ()

(* These are small at first, but not always. *)
let[@inline never] put array index number = array.(index) <- number
let[@inline never] next number = if number > 2 then -1 else number

let () =
  let first = Array.make n 0 and second = Array.make n 1 and third = Array.make n 2 in
  let fourth = Array.make n 3 and fifth = Array.make n 4 in
  put first 0 255;
  put first 1 256;
  second.(0) <- first.(1);
  third.(0) <- second.(0) lor 1;
  fourth.(0) <- next 1;
  fourth.(1) <- next n;
  fifth.(1) <- fourth.(1) land max_int land 511;
  Printf.printf "%d %d %d %d %d\n" first.(1) second.(0) third.(0) fourth.(1) fifth.(1)

(* Marshal sees what a closure has captured. *)
let[@inline never] describer flags =
  let describe () = Printf.printf "%d %b\n" (Array.length flags) (Array.exists not flags) in
  Sys.opaque_identity describe

let () =
  List.iter
    (fun flags ->
      let message = Marshal.to_string (describer flags) [ Closures ] in
      (Marshal.from_string message 0 : unit -> unit) ())
    [ Array.make n true; Array.init 30_000 (fun i -> i < 29_999); [||] ]
