(* A variable of an or-pattern is local if either side is. *)
let kept = ref ""

let pick (near : string option @ local) (far : string option) =
  match (far, near) with
  | Some text, _ | None, Some text -> kept := text (* REJECT escape *)
  | None, None -> ()
