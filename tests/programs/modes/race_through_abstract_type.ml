(* An abstract type without a kind may be mutable. *)
module Cell : sig @@ portable
  type t

  val shared : t
  val bump : t -> unit
end = struct
  type t = int ref

  let shared = ref 0
  let bump = incr
end

let () = Toy.spawn (fun () -> Cell.bump Cell.shared) (* REJECT contended *)
