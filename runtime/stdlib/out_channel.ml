type t = out_channel

type nonrec open_flag = open_flag =
  | Open_rdonly | Open_wronly | Open_append | Open_creat | Open_trunc | Open_excl | Open_binary
  | Open_text | Open_nonblock

external isatty : t -> bool = "caml_sys_isatty" [@@noalloc]
external set_buffered : t -> bool -> unit = "caml_ml_set_buffered"
external is_buffered : t -> bool = "caml_ml_is_buffered" [@@noalloc]
external unsafe_output_bigarray : t -> (_, _, _) Bigarray.Array1.t -> int -> int -> unit
  = "caml_ml_output_bigarray"

let stdout = stdout
let stderr = stderr
let output_char = output_char
let output_byte = output_byte
let output_string = output_string
let output_bytes = output_bytes
let output = output
let output_substring = output_substring
let flush = flush
let flush_all = flush_all
let open_bin = open_out_bin
let open_text = open_out
let open_gen = open_out_gen
let close = close_out
let close_noerr = close_out_noerr
let seek = LargeFile.seek_out
let pos = LargeFile.pos_out
let length = LargeFile.out_channel_length
let set_binary_mode = set_binary_mode_out
let is_binary_mode (_ : t) = true
let using channel use = Fun.protect ~finally:(fun () -> close_noerr channel) (fun () -> use channel)
let with_open_bin path use = using (open_bin path) use
let with_open_text = with_open_bin
let with_open_gen flags permissions path use = using (open_gen flags permissions path) use

let output_bigarray channel array start count =
  Internal.check_range "output_bigarray" start count (Bigarray.Array1.dim array);
  unsafe_output_bigarray channel array start count
