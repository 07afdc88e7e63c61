(* The result of a functor cannot mention an abstract type of an argument that has no name. *)
module Keep (X : sig type t val v : t end) = struct let v = X.v end
module Kept = Keep (struct type t = A let v = A end) (* REJECT name *)
