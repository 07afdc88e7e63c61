(* Inline records survive signatures, functors, re-exports and rebinding. *)
module Make (Key : sig type t end) : sig
  type 'a t = Empty | Node of { key : Key.t; mutable data : 'a }
  exception Missing of { key : Key.t; tries : int }
end = struct
  type 'a t = Empty | Node of { key : Key.t; mutable data : 'a }
  exception Missing of { key : Key.t; tries : int }
end

module Table = Make (Char)

type 'a table = 'a Table.t = Empty | Node of { key : char; mutable data : 'a }
exception Absent = Table.Missing

let () =
  (match Table.Node { key = 'k'; data = 1 } with
   | Node n -> n.data <- n.data + 1; Printf.printf "%c %d\n" n.key n.data
   | Empty -> ());
  try raise (Table.Missing { key = 'm'; tries = 3 })
  with Absent r -> Printf.printf "%c %d\n" r.key r.tries
