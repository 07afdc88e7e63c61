(* A container crosses modes only with its elements. *)
module Box : sig type 'a t : immutable_data end = struct (* REJECT kind *)
  type 'a t = { contents : 'a }
end
