(* A map's functions are as portable as the comparison of its keys. *)
let comparisons = ref 0

module Counted = Map.Make (struct
  type t = int

  let compare a b = incr comparisons; Int.compare a b
end)

let () = Toy.spawn (fun () -> ignore (Counted.singleton 1 ())) (* REJECT portable *)
