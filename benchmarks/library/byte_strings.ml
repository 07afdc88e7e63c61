open Timing

let bytes size = Bytes.of_string (text size)

let increment_words b =
  for index = 0 to (Bytes.length b / 4) - 1 do
    Bytes.set_int32_be b (4 * index) (Int32.succ (Bytes.get_int32_be b (4 * index)))
  done

let () =
  on Fun.id "create" Bytes.create;
  on Fun.id "init" (fun size -> Bytes.init size (fun index -> Char.chr (index land 127)));
  on bytes "copy" Bytes.copy;
  on bytes "extend" (fun b -> Bytes.extend b 2 2);
  on bytes "fill" (fun b -> Bytes.fill b 0 (Bytes.length b) 'x');
  on bytes "blit" (fun b -> Bytes.blit b 1 b 0 (Bytes.length b - 1));
  on bytes "map" (Bytes.map (fun c -> if c = ' ' then '_' else c));
  on bytes "int32" increment_words
