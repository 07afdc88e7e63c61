(* Polymorphic comparison takes values. *)
let same (x : int64#) = x = x (* REJECT layout *)
