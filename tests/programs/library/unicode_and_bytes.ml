(* Decoding of valid and malformed text, encoding at each length, and the edges of ranges. *)
let attempt f = print_endline (try f () with Invalid_argument m -> m | Not_found -> "Not_found")

let () =
  Random.init 8;
  let edges = "\x00\x7f\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xd8\xdb\xdc\xdf\xe0\xed\xef\xf0\xf4\xf5" in
  List.iter
    (fun decode ->
      let sum = ref 0 in
      for _ = 1 to 20_000 do
        let d = decode (String.init (1 + Random.int 4) (fun _ -> edges.[Random.int 20])) 0 in
        sum := Hashtbl.hash Uchar.(!sum, utf_decode_is_valid d, utf_decode_length d, utf_decode_uchar d)
      done;
      Printf.printf "%d\n" !sum)
    String.[ get_utf_8_uchar; get_utf_16be_uchar; get_utf_16le_uchar ];
  let b = Buffer.create 0 in
  List.iter
    (fun code -> List.iter (fun add -> add b (Uchar.of_int code)) Buffer.[ add_utf_8_uchar; add_utf_16be_uchar ])
    [ 0x7F; 0x80; 0x7FF; 0x800; 0xFFFF; 0x10000; 0x10FFFF ];
  Printf.printf "%S\n" (Buffer.contents b);
  List.iter
    (fun text ->
      attempt (fun () -> Buffer.clear b; Buffer.add_substitute b String.uppercase_ascii text; Buffer.contents b))
    [ "$a_1-$(b(c))${d}"; "\\$a \\\\ \\x"; "$ $"; "$(open"; "end\\"; "\\\\$a" ];
  attempt (fun () -> Bytes.(to_string (extend (of_string "abcdef") (-2) (-1))));
  attempt (fun () -> Bytes.(to_string (extend empty max_int 1)));
  attempt (fun () -> string_of_int (String.rindex_from "abc" (-1) 'a'));
  attempt (fun () -> string_of_int (String.index_from "abc" 4 'a'));
  attempt (fun () -> string_of_bool (String.rcontains_from "abc" 3 'a'));
  attempt (fun () -> Buffer.sub b 0 100);
  attempt (fun () -> Buffer.add_substring b "a" 1 1; "");
  attempt (fun () -> String.make (-1) 'a');
  attempt (fun () -> String.make 1 (Uchar.to_char (Uchar.of_int 0x100)));
  attempt (fun () -> ignore (Uchar.of_int 0xD800); "");
  let words = [ ""; "\000"; "a"; "a\000"; "abcdefg"; "abcdefg\000"; "abcdefgh"; "abcdefghi"; "abcdefghj"; "\255" ] in
  List.iter (fun a -> List.iter (fun b -> print_int (1 + String.compare a b)) words; print_newline ()) words
