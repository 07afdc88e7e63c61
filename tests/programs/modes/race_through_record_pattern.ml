(* A pattern that names a mutable field reads it. *)
type tank = { mutable litres : int }

let watch (tank : tank) =
  Toy.spawn (fun () -> match tank with { litres } -> print_int litres) (* REJECT contended *)
