(* A tag that a private row only allows cannot be built. *)
module Level : sig type t = private [< `Low | `High > `Low ] end = struct type t = [ `Low ] end
let level : Level.t = `High (* REJECT high *)
