(* An exception that the caller catches is returned, not thrown. *)
(* => asm Caught_exception.find lacks oxrt_raise *)
(* => ir lacks Caught_exception.find.* with b *)
(* -O1 => ir has Caught_exception.find.* with b *)
(* -O1 => asm Caught_exception.find has oxrt_raise *)
let[@inline never] rec find wanted = function
  | [] -> raise Not_found
  | head :: rest -> if head = wanted then rest else find wanted rest

let () =
  let wanted = int_of_string Sys.argv.(1) in
  print_int (List.length (try find wanted [ 1; 2; 3 ] with Not_found -> []))
