let issued = ref 0
let next () = incr issued; !issued
let count _ = !issued
