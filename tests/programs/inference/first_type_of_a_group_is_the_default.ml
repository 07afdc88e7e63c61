(* When one group of types repeats a field or constructor, the first has it by default. *)
type first = { size : int }
and second = { size : string }

let double record = 2 * record.size
let () = Printf.printf "%d\n" (double { size = 21 })
