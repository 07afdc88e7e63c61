(* The fields that a copy keeps have the mode of the original. *)
type entry = { label : string; count : int }

let bump (entry : entry @ local) : entry @ global =
  { entry with count = 1 } (* REJECT escape *)
