let pair = (1, 2 (* REJECT unmatched *)
let next = 3
