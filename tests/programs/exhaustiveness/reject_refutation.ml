let f = function
  | (None | Some []), _ | _, false -> 0
  | _ -> . (* REJECT Some.\(_.::._\),.true *)
