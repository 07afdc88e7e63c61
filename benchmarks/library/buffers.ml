open Timing

let[@inline] filling name add =
  on words name (fun words ->
      let buffer = Buffer.create 16 in
      Array.iter (add buffer) words;
      Buffer.contents buffer)

let () =
  filling "add_char" (fun buffer word -> Buffer.add_char buffer word.[1]);
  filling "add_string" Buffer.add_string;
  filling "add_substring" (fun buffer word -> Buffer.add_substring buffer word 0 2);
  filling "add_int64" (fun buffer word -> Buffer.add_int64_le buffer (Int64.of_int (String.length word)));
  filling "add_utf_8" (fun buffer word -> Buffer.add_utf_8_uchar buffer (Uchar.of_int (4 * Char.code word.[1])))
