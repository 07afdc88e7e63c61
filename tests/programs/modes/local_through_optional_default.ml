(* The default of an optional parameter flows into it like an argument. *)
let kept = ref []

let outer (fallback : int list @ local) =
  let inner ?(items = fallback) () = kept := items in (* REJECT escape *)
  inner ();
  ()
