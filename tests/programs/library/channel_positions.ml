(* Seeded seeks, inside the buffer and beyond it, between reads of every size. *)
let size = 300_000
let byte_at position = Char.chr (position * 7 / 3 land 255)

let () =
  let path, output = Filename.open_temp_file "positions" "" in
  output_string output (String.init size byte_at);
  seek_out output 10;
  output_char output (byte_at 10);
  Printf.printf "%d %d\n" (pos_out output) (out_channel_length output);
  output_char output (byte_at 11);
  close_out output;
  let input = open_in_bin path and position = ref 0 and faults = ref 0 in
  Sys.remove path;
  Random.init 2;
  for step = 1 to 600 do
    let reach = [| 10; 3_000; 150_000 |].(Random.int 3) in
    if Random.bool () then begin
      position := max 0 (min size (!position - reach + Random.int (2 * reach)));
      seek_in input !position
    end;
    let text =
      if step mod 50 = 0 then In_channel.input_all input
      else really_input_string input (min (size - !position) (Random.int reach))
    in
    String.iteri (fun index c -> if c <> byte_at (!position + index) then incr faults) text;
    position := !position + String.length text;
    if step mod 7 = 0 && in_channel_length input <> size then incr faults;
    if pos_in input <> !position || (step mod 50 = 0 && !position <> size) then incr faults
  done;
  Printf.printf "%d faults\n" !faults;
  close_in input;
  (try ignore (input_char input) with Sys_error problem -> print_endline problem);
  try output_string output "late" with Sys_error problem -> print_endline problem
