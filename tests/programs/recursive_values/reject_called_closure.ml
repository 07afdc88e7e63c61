let rec xs = let get () = xs in 1 :: get () (* REJECT needs.the.value *)
