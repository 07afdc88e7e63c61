(* Specialises in a loop, and prints the most memory that was resident in each quarter of it. It
   never asks for a collection. *)
let resident_kb () =
  let rec find file =
    match Scanf.sscanf_opt (input_line file) "VmRSS: %d" Fun.id with
    | Some kb -> kb
    | None -> find file
  in
  In_channel.with_open_text "/proc/self/status" find

let[@inline never] specialise i =
  let factor = Some (i + 2) and name = string_of_int i in
  let general x = (name, x * Option.get factor) in
  let special = Jtrt.this_is_the_right_time general in
  assert (special != general && special 3 = (name, 3 * (i + 2)))

let () =
  let quarter = int_of_string Sys.argv.(1) / 4 in
  (* The nursery would otherwise take most of the run to become resident. *)
  for i = 1 to 1_000_000 do ignore (Sys.opaque_identity (ref i)) done;
  for q = 0 to 3 do
    let peak = ref 0 in
    for i = 1 to quarter do
      specialise ((q * quarter) + i);
      if i mod 10 = 0 then peak := max !peak (resident_kb ())
    done;
    Printf.printf "%d " !peak
  done
