type t = in_channel

type nonrec open_flag = open_flag =
  | Open_rdonly | Open_wronly | Open_append | Open_creat | Open_trunc | Open_excl | Open_binary
  | Open_text | Open_nonblock

external isatty : t -> bool = "caml_sys_isatty" [@@noalloc]
external unsafe_input_bigarray : t -> (_, _, _) Bigarray.Array1.t -> int -> int -> int
  = "caml_ml_input_bigarray"

let stdin = stdin
let open_bin = open_in_bin
let open_text = open_in
let open_gen = open_in_gen
let close = close_in
let close_noerr = close_in_noerr
let seek = LargeFile.seek_in
let pos = LargeFile.pos_in
let length = LargeFile.in_channel_length
let set_binary_mode = set_binary_mode_in
let is_binary_mode (_ : t) = true
let using channel use = Fun.protect ~finally:(fun () -> close_noerr channel) (fun () -> use channel)
let with_open_bin path use = using (open_bin path) use
let with_open_text = with_open_bin
let with_open_gen flags permissions path use = using (open_gen flags permissions path) use
let[@inline] unless_ended read channel = try Some (read channel) with End_of_file -> None
let input = input
let input_char channel = unless_ended input_char channel
let input_byte channel = unless_ended input_byte channel
let input_line channel = unless_ended input_line channel
let really_input_string channel count = unless_ended (really_input_string channel) count
let really_input channel bytes start count = unless_ended (really_input channel bytes start) count

let input_bigarray channel array start count =
  Internal.check_range "input_bigarray" start count (Bigarray.Array1.dim array);
  unsafe_input_bigarray channel array start count

let rec really_input_bigarray channel array start count =
  Internal.check_range "really_input_bigarray" start count (Bigarray.Array1.dim array);
  match unsafe_input_bigarray channel array start count with
  | got when got = count -> Some ()
  | 0 -> None
  | got -> really_input_bigarray channel array (start + got) (count - got)

let rec fold_lines f acc channel =
  match input_line channel with Some line -> fold_lines f (f acc line) channel | None -> acc

let input_lines channel = List.rev (fold_lines (fun lines line -> line :: lines) [] channel)

external remaining : t -> int = "oxrt_channel_remaining"

(* If the first guess is right, the bytes become the result as they are. *)
let rec input_after filled bytes channel =
  if filled < Bytes.length bytes then
    match input channel bytes filled (Bytes.length bytes - filled) with
    | 0 -> Bytes.sub_string bytes 0 filled
    | got -> input_after (filled + got) bytes channel
  else
    match input_char channel with
    | None -> Bytes.unsafe_to_string bytes
    | Some next ->
        let bytes = Bytes.extend bytes 0 (filled + 1024) in
        Bytes.set bytes filled next;
        input_after (filled + 1) bytes channel

let input_all channel =
  match remaining channel with 0 -> "" | guess -> input_after 0 (Bytes.create guess) channel
