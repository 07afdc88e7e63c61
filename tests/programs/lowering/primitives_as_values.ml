(* A primitive works when it is passed, partly applied, over-applied or exported as a value. *)
external get16 : string -> int -> int = "%caml_string_get16"
external set32 : bytes -> int -> int32 -> unit = "%caml_bytes_set32"
external swap16 : int -> int = "%bswap16"
external swap32 : int32 -> int32 = "%bswap_int32"

module Exported : sig
  val same : float -> float -> bool
  val both : bool -> bool -> bool
end = struct
  external same : 'a -> 'a -> bool = "%equal"
  external both : bool -> bool -> bool = "%sequand"
end

let pipe = ( |> )
let rec count n = if n = 0 then "done" else pipe (n - 1) count
let rec all n = n = 0 || (n > 0 && all (n - 1))
let bounded f = try string_of_int (f ()) with Invalid_argument message -> message

let () =
  Printf.printf "%b %b\n" (Exported.same nan nan) (Exported.both true false);
  Printf.printf "%d %d\n" (fst (succ, 0) 1) (List.fold_left ( - ) 0 (List.map (( * ) 3) [ 1; 2 ]));
  Printf.printf "%s %b\n" (count 5_000_000) (all 5_000_000);
  List.iter (fun i -> print_endline (bounded (fun () -> get16 "abc" i))) [ -1; 1; 2; max_int ];
  let bytes = Bytes.make 5 '.' in
  set32 bytes 1 (swap32 0x6162_63e4l);
  Printf.printf "%S %x %ld\n" (Bytes.to_string bytes) (swap16 0x12_3456) (swap32 0xffl);
  Printf.printf "%ld %ld\n" (Int32.shift_right_logical (-1l) 0) (Int32.div Int32.min_int (-1l));
  for i = max_int - 1 to max_int do print_int (max_int - i) done;
  for i = min_int + 1 downto min_int do print_int (i - min_int) done;
  Printf.printf " %b %b\n" (Lazy.is_val (lazy 1.5)) (Lazy.is_val (lazy (succ 1)))
