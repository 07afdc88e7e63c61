(* Only a type declared with .. can gain constructors. *)
type t = A
type t += B (* REJECT extensible *)
