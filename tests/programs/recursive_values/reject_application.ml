let rec xs = 1 :: List.map succ xs (* REJECT needs.the.value *)
