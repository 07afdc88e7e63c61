(* Data lives as long as its key, even if it is the next ephemeron's key or points at its own. *)
let[@inline never] chain first length =
  let key = ref first in
  List.init length (fun n ->
    let next = Sys.opaque_identity (ref n) in
    let link = Ephemeron.K1.make !key next in
    key := next;
    link)

module Table = Ephemeron.K1.Make (struct
  type t = int ref

  let equal = ( == )
  let hash key = !key
end)

let[@inline never] fill table =
  for n = 1 to 1000 do
    let key = Sys.opaque_identity (ref n) in
    Table.add table key [ key ]
  done

let () =
  let first = Sys.opaque_identity (ref 0) in
  let links = chain first 100 and table = Table.create 8 in
  fill table;
  Gc.full_major ();
  let follow key link = Option.get (Ephemeron.K1.query link key) in
  let last = List.fold_left follow first links in
  Table.clean table;
  Printf.printf "%d %b\n" !last (Table.length table < 20)
