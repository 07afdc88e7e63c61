(* A function that takes a local argument serves wherever a plain one is expected. *)
type shape = { size : int * int -> int }

let width (pair : (int * int) @ local) = fst pair + 0
let sizes = [ width; (fun pair -> snd pair); String.length |> fun _ -> width ]
let shape = { size = width }
let chosen = ref width
let kept = ref (0, 0)

let () =
  chosen := (fun pair -> kept := pair; 0);
  List.iter (fun size -> print_int (size (1, 2))) (shape.size :: !chosen :: sizes);
  print_newline ()
