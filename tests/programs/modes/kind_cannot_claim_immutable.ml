(* A kind in a signature is checked against the whole definition. *)
module Tree : sig type t : immutable_data end = struct (* REJECT kind *)
  type t = Leaf | Node of t * label
  and label = { mutable text : string }
end
