(* Every kind of draw gives OCaml's numbers, including those that reject and draw again. *)
let row format draw =
  for _ = 1 to 6 do Printf.printf format (draw ()) done;
  print_newline ()

let () =
  row "%d " Random.bits;
  row "%d " (fun () -> Random.int 0x2AAAAAAA);
  List.iter (fun bound -> row "%d " (fun () -> Random.full_int bound)) [ 9; 0x5000_0000; 1 lsl 61 + 1 ];
  List.iter (fun (min, max) -> row "%d " (fun () -> Random.int_in_range ~min ~max))
    [ (-3, 3); (-0x4000_0000, 0x3000_0000); (0, 0x7000_0000); (-0x8000_0000, 0x1000_0000); (min_int, 5) ];
  row "%ld " (fun () -> Random.int32 0x5000_0000l);
  row "%ld " (fun () -> Random.int32_in_range ~min:(-5l) ~max:Int32.max_int);
  row "%ld " (fun () -> Random.int32_in_range ~min:(-5l) ~max:5l);
  row "%Ld " (fun () -> Random.int64_in_range ~min:Int64.min_int ~max:7L);
  row "%nd " (fun () -> Random.nativeint 1000n);
  row "%ld " Random.bits32;
  let child = Random.split () in
  Printf.printf "%S\n" (Random.State.to_binary_string child);
  let twin = Random.State.(of_binary_string (to_binary_string child)) in
  row "%h " (fun () -> Random.State.float twin 3.);
  print_int (Domain.join (Domain.spawn Random.bits));
  print_newline ()
