open Timing

type stream = Next of int * stream Lazy.t

let rec from n = Next (n, lazy (from (n + 1)))
let rec nth (Next (n, rest)) index = if index = 0 then n else nth (Lazy.force rest) (index - 1)

let forced size =
  let stream = from 0 in
  ignore (nth stream size);
  (stream, size)

let () =
  on Fun.id "force" (fun size -> nth (from 0) size);
  on Fun.id "force_and_keep" forced;
  on forced "force_again" (fun (stream, size) -> nth stream size)
