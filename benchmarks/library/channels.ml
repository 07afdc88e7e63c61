open Timing

let sink = open_out Filename.null

(* A file of [size] lines, which lasts while the channel is open. *)
let file size =
  let path, output = Filename.open_temp_file "lines" "" in
  Array.iter (Printf.fprintf output "%s\n") (words size);
  close_out output;
  let input = open_in path in
  Sys.remove path;
  input

let[@inline] reading name read =
  on file name (fun input ->
      seek_in input 0;
      try
        while true do
          ignore (Sys.opaque_identity (read input))
        done
      with End_of_file -> ())

let () =
  each "output_char" (fun _ -> output_char sink 'x');
  each "output_string" (fun _ -> output_string sink "a short line\n");
  each "output_binary_int" (output_binary_int sink);
  on text "output_long" (output_string sink);
  reading "input_char" input_char;
  reading "input_line" input_line;
  reading "really_input_string" (fun input -> really_input_string input 16);
  on file "input_all" (fun input ->
      seek_in input 0;
      In_channel.input_all input);
  each "pos_out" (fun _ -> pos_out sink);
  let input = file 100 in
  each "seek_in" (fun index ->
      seek_in input (index land 255);
      input_char input)
