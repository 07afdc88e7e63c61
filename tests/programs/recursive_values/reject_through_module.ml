let rec xs = let module M = struct let get () = xs end in 1 :: M.get () (* REJECT needs.the.value *)
