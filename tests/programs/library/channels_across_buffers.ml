(* Lines, positions and errors where data crosses the channel's buffer. *)
let attempt f = try f () with Sys_error m -> print_endline m | End_of_file -> print_endline "End_of_file"

let () =
  let path = Filename.temp_file "library" ".txt" in
  let sizes = [ 0; 255; 256; 257; 65_000; 200_000; 1 ] in
  let out = open_out path in
  List.iter (fun n -> output_string out (String.make n 'x'); output_char out '\n') sizes;
  output_string out (String.make 256 'y');
  Printf.printf "%d\n" (pos_out out);
  seek_out out 1;
  output_char out '!';
  close_out out;
  close_out out;
  attempt (fun () -> output_char out 'z');
  In_channel.with_open_bin path (fun input ->
      In_channel.fold_lines (fun () line -> Printf.printf "%d@%d " (String.length line) (pos_in input)) () input;
      seek_in input 1;
      Printf.printf "%c %s\n" (input_char input) (Digest.to_hex (Digest.channel input 70_000));
      attempt (fun () -> ignore (really_input_string input 1_000_000)));
  Sys.remove path;
  attempt (fun () -> ignore (open_in "no such folder/file"))
