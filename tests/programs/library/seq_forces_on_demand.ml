(* Each combinator gives the same elements, and forces its inputs in the same order, as OCaml's. *)
let source name count = Seq.init count (fun i -> Printf.printf "%s%d " name i; i)
let show name items = Printf.printf "%s: " name; Seq.iter (Printf.printf "=%d ") (Seq.take 9 items); print_newline ()
let pair (x, y) = (10 * x) + y

let () =
  let a = source "a" 3 and b = source "b" 4 in
  show "zip" (Seq.map pair (Seq.zip a b));
  show "interleave" (Seq.interleave a b);
  show "sorted_merge" (Seq.sorted_merge compare a b);
  show "cycle" (Seq.cycle a);
  show "scan" (Seq.scan ( + ) 1 (Seq.drop 1 b));
  show "flat_map" (Seq.flat_map (source "c") b);
  show "group" (Seq.map Seq.length (Seq.group (fun x y -> x / 2 = y / 2) b));
  show "memoize" (let m = Seq.memoize a in Seq.append m m);
  show "product" (Seq.map pair (Seq.product (Seq.ints 0) (Seq.ints 0)));
  show "transpose" (Seq.concat (Seq.transpose (List.to_seq (List.map List.to_seq [ [ 1; 2 ]; [ 3 ]; [ 4; 5; 6 ] ]))));
  Printf.printf "%d %b\n" (Seq.compare compare a b) (Seq.for_all2 ( = ) b a);
  let once = Seq.once a in
  show "once" once;
  try show "twice" once with e -> print_endline (Printexc.to_string e)
