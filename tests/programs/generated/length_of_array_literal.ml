(* An array keeps its representation even if nothing but its length is read. *)
let[@inline never] pair n = [| Int32.of_int n; 3l |]

let () = Printf.printf "%d\n" (Array.length (pair (Sys.opaque_identity 1)))
