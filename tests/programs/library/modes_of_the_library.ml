(* Local closures and strings, shared buffers, and the library inside parallel branches. *)
module Ints = Map.Make (Int)

let[@inline never] weigh scale (text @ local) =
  let total = stack_ (ref 0) in
  let add = stack_ (fun c -> total := !total + (scale * Char.code c)) in
  String.iter add text;
  List.iter add [ 'x'; 'y' ];
  Array.iter add (stack_ [| 'z' |]);
  !total + String.length (text ^ "!")

let () =
  Printf.printf "%d\n" (weigh 2 "ab");
  let log = Buffer.create 8 and squares = Ints.of_list [ (2, 4); (3, 9) ] in
  Buffer.add_string log "shared";
  let left, right =
    Toy.fork_join2
      (fun () ->
        let seen = Hashtbl.create 1 in
        Hashtbl.replace seen (Random.int 1) (Buffer.contents log);
        Printf.sprintf "%s %d" (Hashtbl.find seen 0) (Ints.find 3 squares))
      (fun () -> Digest.(to_hex (string (Buffer.sub log 0 0))) ^ Int64.(to_string (succ one)))
  in
  print_endline (left ^ " " ^ right)
