(* Variances are inferred across a group, and two contravariant steps make a covariant one. *)
type +'a source = { feed : 'a sink -> unit }
and -'a sink = { accept : 'a -> unit }

type !'a boxed = 'a list

let silent = (fun () -> { feed = ignore }) ()

let () =
  silent.feed { accept = print_int };
  silent.feed { accept = print_string };
  print_endline "generalised"
