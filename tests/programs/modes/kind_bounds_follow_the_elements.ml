(* An abstract container with a bound crosses modes when its elements do. *)
module Bag : sig @@ portable
  type 'a t : immutable_data with 'a

  val of_list : 'a list -> 'a t
  val size : 'a t -> int
end = struct
  type 'a t = Empty | More of { item : 'a; rest : 'a t }

  let of_list items = List.fold_left (fun rest item -> More { item; rest }) Empty items
  let rec size = function Empty -> 0 | More { rest; _ } -> 1 + size rest
end

let bag = Bag.of_list [ "a"; "b" ]
let () = Toy.spawn (fun () -> Printf.printf "%d\n" (Bag.size bag))
