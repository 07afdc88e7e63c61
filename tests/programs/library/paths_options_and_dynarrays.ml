(* Filename on odd paths, Arg's messages, and Dynarray's growth and refusals. *)
let attempt f = try f () with Arg.Bad m | Arg.Help m -> print_string m | Invalid_argument m -> print_endline m

let () =
  List.iter
    (fun p -> Filename.(Printf.printf "%S %S %S %S %b\n" p (dirname p) (basename p) (extension p) (is_implicit p)))
    [ ""; "/"; "//"; "a"; "a/"; "/a"; "//a//b//"; "./a.b.c"; "a.b/c"; ".rc"; "..a"; "x/.a.b"; "a."; ".." ];
  print_endline (Filename.quote_command "it's" ~stdout:"o" ~stderr:"o" [ "a b" ]);
  let options =
    Arg.align
      [ ("-n", Arg.Int (Printf.printf "n=%d\n"), "N how many"); ("-hidden", Arg.Unit ignore, "");
        ("-mode", Arg.Symbol ([ "a"; "b" ], print_endline), " which");
        ("-pair", Arg.Tuple [ Arg.String print_string; Arg.Bool (Printf.printf "%b\n") ], "S B\tboth");
        ("--", Arg.Rest_all (List.iter print_endline), " the rest") ]
  in
  List.iter
    (fun words ->
      attempt (fun () -> Arg.parse_argv ~current:(ref 0) (Array.of_list ("tool" :: words)) options print_endline "usage"))
    [ [ "-n=3"; "x"; "-pair"; "s"; "true"; "--"; "-n" ]; [ "-n" ]; [ "-mode"; "c" ]; [ "-hidden=1" ]; [ "-x=1" ]; [ "--help" ] ];
  let d = Dynarray.create () in
  attempt (fun () -> ignore (Dynarray.get d 0));
  for i = 1 to 600 do Dynarray.add_last d (float i) done;
  Dynarray.truncate d 4;
  Dynarray.blit ~src:d ~src_pos:0 ~dst:d ~dst_pos:3 ~len:3;
  Printf.printf "%d %g\n" (Dynarray.capacity d) (Dynarray.pop_last d);
  Seq.iter (Printf.printf "%g ") (Dynarray.to_seq_rev (Dynarray.map sqrt d));
  attempt (fun () -> Dynarray.set d 5 0.);
  attempt (fun () -> Dynarray.iter (Dynarray.add_last d) d);
  attempt (fun () -> Dynarray.truncate d (-1))
