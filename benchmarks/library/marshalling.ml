open Timing

let records size = List.init size (fun index -> (index, string_of_int index, float index))
let write data = Marshal.to_string data []
let written make size = write (make size)
let read message : Obj.t = Marshal.from_string message 0

let () =
  on records "write" write;
  on records "write_unshared" (fun data -> Marshal.to_string data [ No_sharing ]);
  on numbers "write_ints" write;
  on floats "write_floats" write;
  on (written records) "read" read;
  on (written numbers) "read_ints" read;
  on (written floats) "read_floats" read;
  on (Fun.flip Array.init Int64.of_int) "write_int64s" write;
  on (written (Fun.flip Array.init Int64.of_int)) "read_int64s" read;
  on (fun size -> Bigarray.(Array1.init float64 c_layout size float)) "write_bigarray" write
