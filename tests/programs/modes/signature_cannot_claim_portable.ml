(* The error in a signature shows the write that makes the function nonportable. *)
module Counter : sig val tick : unit -> unit @@ portable end = struct
  let count = ref 0
  let tick () = incr count (* REJECT nonportable *)
end
