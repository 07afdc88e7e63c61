(* Inner recursive definitions and modules delay or store the outer variable. *)
module type Counter = sig val count : int -> int end

let rec even = let rec yes n = n = 0 || no (n - 1) and no n = n > 0 && even (n - 1) in yes
let rec words = let rec first = ref "inner" and _other = ref words in ref (!first ^ " word")
let rec nothing = let module M = struct let _copy = nothing end in ()

let rec counter =
  (module struct
    let count n = let module C = (val counter : Counter) in if n = 0 then 0 else 2 + C.count (n - 1)
  end : Counter)

let () =
  let module C = (val counter) in
  nothing;
  Printf.printf "%b %s %d\n" (even 10) !words (C.count 4)
