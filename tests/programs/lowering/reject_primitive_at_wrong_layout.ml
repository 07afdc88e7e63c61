external add : int64# -> int64# -> int64# = "%addfloat"
let twice x = add x x (* REJECT supported *)
