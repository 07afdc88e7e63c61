(* A module type inside a recursive module may mention that module's own types. *)
module rec Tree : sig
  module type NODE = sig val children : Tree.t list end
  type t = Node of (module NODE)
end = struct
  module type NODE = sig val children : Tree.t list end
  type t = Node of (module NODE)
end

let node children = Tree.Node (module struct let children = children end)
let rec size (Tree.Node (module N)) = List.fold_left (fun n child -> n + size child) 1 N.children
let () = Printf.printf "%d\n" (size (node [ node []; node [ node [] ] ]))
