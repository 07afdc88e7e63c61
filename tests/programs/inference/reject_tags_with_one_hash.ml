(* Tags are their hashes at run time, so two with one hash cannot share a type. *)
let tags = [ `Vndshx; `Flwcns ] (* REJECT hash *)
