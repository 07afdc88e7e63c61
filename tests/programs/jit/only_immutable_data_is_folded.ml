let now = Jtrt.this_is_the_right_time
let hidden = Sys.opaque_identity
let number text = int_of_string (hidden text)

(* Bytes that are lent as a string, and bytes that are compared. *)
type labelled = { label : bytes; name : string }

let () =
  let b = Bytes.of_string "abc" and r = hidden { label = Bytes.of_string "abc"; name = "abc" } in
  let f =
    now (fun () ->
        Printf.sprintf "%c %b %b %b" (Bytes.unsafe_to_string b).[0] (b = r.label)
          (Bytes.unsafe_to_string r.label = r.name) (Bytes.contains b 'z'))
  in
  print_endline (f ());
  Bytes.set b 0 'z';
  Bytes.set r.label 1 'y';
  print_endline (f ())

(* Lazy values, atomics, inline records, and numbers that are flattened into their record. *)
type point = { x : float; y : float }
type node = Node of { id : int; mutable at : point; mutable weight : int64 } | Nothing

let () =
  let pending = lazy (print_endline "forced"; number "5") and counter = Atomic.make 1 in
  let node = if hidden true then Node { id = 3; at = { x = 1.; y = float (number "2") }; weight = 4L } else Nothing in
  let f =
    now (fun force ->
        match node with
        | Nothing -> 0.
        | Node n ->
          let extra = if force then Lazy.force pending else Bool.to_int (Lazy.is_val pending) in
          float (n.id + Atomic.get counter + extra) +. n.at.y +. Int64.to_float n.weight)
  in
  Printf.printf "%g\n" (f false);
  Atomic.incr counter;
  (match node with Node n -> n.at <- { x = 0.; y = 20. }; n.weight <- 100L | Nothing -> ());
  Printf.printf "%g\n" (f true);
  Printf.printf "%g\n" (f false)

(* The only function that the hook can hold names a value that is defined after specialisation. *)
let hook : (int -> int) option ref = ref None
let[@inline never] through_hook k x = match !hook with Some f -> f x + k | None -> k
let early = now (through_hook (number "1000"))
let () = Printf.printf "%d\n" (early 1)
let late = number "30"
let pair = (late, number "0")
let () = hook := Some (fun x -> (x * late) + fst (hidden pair))
let () = Printf.printf "%d %d\n" (early 2) (now (through_hook (number "2000")) 2)

(* A branch that can never run takes the data for another type. *)
type _ kind = Pair : (int * (int * string)) kind | Real : float kind | Count : int kind

let describe : type a. a -> a kind -> string =
 fun v kind ->
  let length = function 0 -> "" | n -> string_of_int n in
  match kind with
  | Pair -> snd (snd v) ^ length (fst v)
  | Real -> string_of_float v
  | Count -> length v

let () =
  let real = float (number "3") and count = number "8" and pair = (1, (2, string_of_int (number "6"))) in
  print_endline (now (fun kind -> describe real kind) (hidden Real));
  print_endline (now (fun kind -> describe count kind) (hidden Count));
  print_endline (now (fun kind -> describe pair kind) (hidden Pair))

(* Identity is kept, and what is fresh at each call stays so. *)
let () =
  let list = [ number "1"; 2 ] and text = string_of_int (number "4") in
  let f =
    now (fun other ->
        let exception Local in
        (other == list, List.tl list, text, ref 0, Local))
  in
  let same, tail, t, r1, e1 = f list and differs, _, _, r2, e2 = f [ number "1"; 2 ] in
  Printf.printf "%b %b %b %b %b %b\n" same differs (tail == List.tl list) (t == text) (r1 == r2) (e1 = e2)
