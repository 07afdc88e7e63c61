let point = (~x:1, ~y:2) (* REJECT not.supported *)
