(* What exceptions are called, and what the location primitives say. *)
[@@@warning "-8"]
module Outer = struct
  exception Plain
  let f () = let g _ = (fun () -> __FUNCTION__) () in g 1
end

module Make (X : sig end) = struct module Inner = struct exception Made end end
module Applied = Make (struct end)

let () =
  [ Outer.Plain; Applied.Inner.Made; (let exception Local in Local); Exit; Queue.Empty ]
  |> List.iter (fun e -> print_endline (Printexc.to_string e));
  print_endline (Outer.f ());
  print_endline __MODULE__;
  let _, line, first, last = __POS__ in
  Printf.printf "%d %d %d %d\n" __LINE__ line first last;
  let (_, line, first, last), n = __POS_OF__ (1 +
                                              2) in
  Printf.printf "%d %d %d %d\n" line first last n;
  let where f = try f () with Match_failure (_, l, c) | Assert_failure (_, l, c) -> Printf.printf "%d:%d\n" l c in
  let none = Sys.opaque_identity None in
  where (fun () -> assert (none <> None));
  where (fun () -> match none with Some () -> ());
  where (fun () -> let Some () = none in ());
  where (fun () -> let Some x = none and y = 1 in ignore y; x);
  where (fun () -> (function Some () -> ()) none);
  where (fun () -> (fun () (Some ()) -> ()) () none)
