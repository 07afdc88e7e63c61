(* Partial applications of the library are local only when an argument is. *)
let add_half = ( +. ) 0.5
let is_word = String.equal "word"
let in_parallel = Toy.fork_join2 (fun () -> 1)

let () =
  let one, two = in_parallel (fun () -> 2) in
  Printf.printf "%.1f %b %d\n" (add_half 1.0) (is_word "word") (one + two)

(* A callback may take more parameters than the library's type shows. *)
let continued = List.fold_right (fun x k acc -> k (acc + x)) [ 1; 2; 3 ] Fun.id
let () = Printf.printf "%d\n" (continued 0)
