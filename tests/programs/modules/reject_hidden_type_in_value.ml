(* A value cannot keep a type that has no name outside. *)
open struct type secret = Secret end
let token = Secret (* REJECT secret *)
