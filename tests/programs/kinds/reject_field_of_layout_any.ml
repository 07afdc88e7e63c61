(* A record must know the size of each field. *)
type anything : any
type holder = { held : anything } (* REJECT layout *)
