type 'a held = Held : 'a -> 'a held
type counter : sync_data = { hits : int Atomic.t }

let count (Held step) =
  Toy.fork_join2
    (fun () ->
      let module Tally = struct let total = ref 0 end in
      Tally.total := !Tally.total + step;
      !Tally.total)
    (fun () ->
      let module Table = Map.Make (Int) in
      Table.cardinal (Table.add step () Table.empty))

let plain (held : int held @ contended) : _ @ uncontended = held

let pick (kept : string) (lent : string @ local) flag : string @ global =
  let first, second = if flag then kept, lent else (let other = "other" in other, lent) in
  if String.length second > 0 then first else kept

let forced (value : int Lazy.t @ local yielding) =
  let mutable (total : int) = Lazy.force value in
  let box = stack_ (float_of_int total +. 0.5) in
  total <- total + int_of_float box;
  total

let () =
  let sum, size = count (plain (Held 5)) in
  Printf.printf "%d %d %s %d\n" sum size (pick "kept" "lent" false) (forced (lazy 2))
