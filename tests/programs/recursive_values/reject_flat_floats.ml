type point = { x : float }
let rec p = { x = y } and y = 1.0 (* REJECT needs.the.value *)
