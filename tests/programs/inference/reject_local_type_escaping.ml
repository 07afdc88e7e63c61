(* A type of a local module cannot be the type of the whole expression. *)
let make () =
  let module Local = struct type t = Only end in
  Local.Only (* REJECT escape *)
