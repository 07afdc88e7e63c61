(* Both branches may read arrays, references and maps that the parent made. *)
module Names = Map.Make (Int)

let () =
  let cells = Array.init 4 (fun i -> ref i) and offset = ref 10 in
  let names = Names.singleton 1 "one" in
  let total, name =
    Toy.fork_join2
      (fun () -> !(cells.(3)) + !offset + Array.length cells)
      (fun () -> Names.find 1 (Names.add 2 "two" names))
  in
  Printf.printf "%d %s\n" total name
