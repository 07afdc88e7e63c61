let rec xs = let rec f () = g () and g () = xs in 1 :: f () (* REJECT needs.the.value *)
