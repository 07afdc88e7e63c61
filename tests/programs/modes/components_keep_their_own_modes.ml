(* Matching on a written tuple keeps a global component global. *)
let kept = ref ""

let pick (near : string @ local) far =
  match (near, far) with
  | "", text -> kept := text
  | _, text -> kept := text ^ "!"

let () = pick "" "a"; print_endline !kept; pick "x" "b"; print_endline !kept
