type extern_flags = No_sharing | Closures | Compat_32

external to_channel : out_channel -> 'a -> extern_flags list -> unit = "caml_output_value"
external to_bytes : 'a -> extern_flags list -> bytes = "caml_output_value_to_bytes"
external to_string : 'a -> extern_flags list -> string = "caml_output_value_to_string"
external from_channel : in_channel -> 'a = "caml_input_value"
external unsafe_from_bytes : bytes -> int -> 'a = "caml_input_value_from_bytes"
external unsafe_data_size : bytes -> int -> int = "caml_marshal_data_size"

let to_buffer buffer start room data flags =
  Internal.check_range "Marshal.to_buffer: substring out of bounds" start room
    (Bytes.length buffer);
  let message = to_string data flags in
  if String.length message > room then failwith "Marshal.to_buffer: buffer overflow";
  String.blit message 0 buffer start (String.length message);
  String.length message

let header_size = 16

let data_size bytes start =
  Internal.check_range "Marshal.data_size" start header_size (Bytes.length bytes);
  unsafe_data_size bytes start

let total_size bytes start = header_size + data_size bytes start

let from_bytes bytes start =
  Internal.check_range "Marshal.from_bytes" start header_size (Bytes.length bytes);
  Internal.check_range "Marshal.from_bytes" start (total_size bytes start) (Bytes.length bytes);
  unsafe_from_bytes bytes start

let from_string text start = from_bytes (Bytes.unsafe_of_string text) start
