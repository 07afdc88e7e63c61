(* A partial application that may write to its argument is nonportable. *)
let add (cell : int ref) amount () = cell := !cell + amount

let run cell =
  let task = add cell 1 in
  Toy.fork_join2 task (fun () -> ()) (* REJECT shareable *)
