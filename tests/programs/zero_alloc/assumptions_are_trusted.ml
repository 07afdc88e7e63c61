module Step : sig val[@zero_alloc] next : int -> int end = struct let next x = x + 1 end

let[@zero_alloc] apply (f : int -> float# -> int) x = (f [@zero_alloc assume]) x #1.0
let[@zero_alloc assume_unless_opt] log x = print_endline (string_of_int x)
let[@zero_alloc assume error] report (_ : exn) = List.length (Sys.opaque_identity [ 1 ])
let[@inline never] [@zero_alloc] positive x = if x > 0 then x else failwith (string_of_int x)
let[@zero_alloc] run x = log (match positive x with exception e -> report e | n -> Step.next n)

let () = run (apply (fun n x -> n + Float_u.to_int x) 2); run 0
