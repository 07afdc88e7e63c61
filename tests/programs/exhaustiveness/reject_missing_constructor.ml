[@@@warning "@8"]
let f = function Some (_ :: _) | None -> 0 (* REJECT partial-match *)
