(* A recursive module that is sound for an unknown functor can be cyclic for a given one. *)
module type ANY = sig type t end
module Knot (Step : ANY -> ANY) = struct (* REJECT cyclic *)
  module rec Self : sig type t = Step(Self).t end = Step (Self)
end
module Use (Step : ANY -> ANY) = struct let keep (x : Knot(Step).Self.t) = x end
module Same (X : ANY) = X
module Used = Use (Same)
let n = Used.keep 1
