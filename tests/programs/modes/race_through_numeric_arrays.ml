let flat = Float.Array.make 2 1.5
let big = Bigarray.(Array1.create float64 c_layout 2)
let _ = Toy.fork_join2 (fun () -> Float.Array.set flat 0 1.0) ignore (* REJECT shared *)
let _ = Toy.fork_join2 (fun () -> big.{0} <- 1.0) ignore (* REJECT shared *)
let () = Toy.spawn (fun () -> print_float big.{0}) (* REJECT contended *)
