external remove_folder : string -> unit = "remove_folder"
external fail_with : int -> unit = "fail_with"
external code_of : Unix.error -> int = "code_of"
external number_of : Unix.file_descr -> int = "number_of"

let show f x = try f x with Unix.Unix_error _ as error -> print_endline (Printexc.to_string error)

let () =
  List.iter (show remove_folder) [ "no \"such\" folder"; "zero\000byte" ];
  for code = 1 to 116 do
    try fail_with code with
    | Unix.Unix_error (EUNKNOWNERR same, _, _) -> assert (same = code)
    | Unix.Unix_error (error, "call", "") -> assert (code_of error = code)
  done;
  List.iter
    (fun error -> show fail_with (code_of error))
    Unix.[ E2BIG; EWOULDBLOCK; EPIPE; ECONNRESET; EOVERFLOW; EUNKNOWNERR 999 ];
  print_endline (Unix.error_message ENOENT);
  Printf.printf "%d %d\n" (number_of Unix.stdin) (number_of Unix.stderr)
