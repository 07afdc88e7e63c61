(* The uniqueness axis is not checked, so it cannot be promised. *)
let consume (text : string @ unique) = String.length text (* REJECT supported *)
