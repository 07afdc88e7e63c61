type boxed = { text : string } [@@boxed]
type final

external describe_outcome : (unit -> string) -> string = "describe_outcome"
external apply_or_raise : (int -> int -> int) -> int -> int -> int = "apply_or_raise"
external old_style_pair : string -> string * boxed = "old_style_pair"
external make_final : unit -> final = "make_final"
external finalised_count : unit -> int = "finalised_count"
external block_until_released : int list -> int list = "block_until_released"
external is_blocked : unit -> bool = "is_blocked"
external release : unit -> unit = "release"

external squares :
  (int32, 'b) Bigarray.kind -> 'c Bigarray.layout -> int -> (int32, 'b, 'c) Bigarray.Array1.t
  = "squares"

let () =
  print_endline (describe_outcome (fun () -> "fine"));
  print_endline (describe_outcome (fun () -> failwith "no"));
  Printf.printf "%d\n" (apply_or_raise ( / ) 12 4);
  (try ignore (apply_or_raise ( / ) 1 0) with Division_by_zero -> print_endline "raised");
  let first, second = old_style_pair (String.make 3 'a') in
  Printf.printf "%s %s\n" first second.text;
  for _ = 1 to 1000 do
    ignore (make_final ())
  done;
  Gc.full_major ();
  Printf.printf "%b\n" (finalised_count () > 900);
  let blocked = Domain.spawn (fun () -> block_until_released (List.init 4 succ)) in
  while not (is_blocked ()) do
    Domain.cpu_relax ()
  done;
  Gc.full_major ();
  release ();
  List.iter print_int (Domain.join blocked);
  Printf.printf "\n%ld\n" (squares Bigarray.int32 Bigarray.fortran_layout 5).{5}
