(* A long message is read straight into the old space, apart from its boxed integers. *)
type node = { label : string; weight : float; id : int64; mutable previous : node option }

let () =
  let make n = { label = string_of_int n; weight = float n; id = Int64.of_int n; previous = None } in
  let nodes = Array.init 15_000 make in
  Array.iteri (fun index node -> node.previous <- Some nodes.(index / 2)) nodes;
  let message = Marshal.to_string nodes [] in
  let copy : node array = Marshal.from_string message 0 in
  Gc.full_major ();
  let agrees index node =
    { node with previous = None } = make index && Option.get node.previous == copy.(index / 2)
  in
  Printf.printf "%d %b\n" (String.length message) (Array.for_all Fun.id (Array.mapi agrees copy))
