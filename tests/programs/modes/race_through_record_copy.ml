(* Copying a record reads the mutable fields that it keeps. *)
type tank = { name : string; mutable litres : int }

let watch (tank : tank) =
  Toy.spawn (fun () -> print_int { tank with name = "copy" }.litres) (* REJECT contended *)
