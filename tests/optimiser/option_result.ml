(* A constructor that is only matched on travels as a selector and its fields. *)
(* --repr=boxed --alloc=heap => heap 16, region 0 *)
(* --alloc=heap => heap 0, region 0 *)
let[@inline never] half n = if n < 0 then None else Some (n / 2)

let () =
  let total = ref 0 in
  for i = 1 to int_of_string Sys.argv.(1) do
    match half i with Some h -> total := !total + h | None -> ()
  done;
  print_int !total
