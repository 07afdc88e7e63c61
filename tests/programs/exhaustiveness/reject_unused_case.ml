[@@@warnerror "+11"]
let f = function
  | true, _ | _, true -> 0
  | false, false -> 1
  | _ -> 2 (* REJECT redundant-case *)
