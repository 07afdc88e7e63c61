type (_, _) eq = Equal : ('a, 'a) eq

module Id = struct
  type !'a t = { uid : int } [@@unboxed]

  external fresh_id : unit -> int = "oxrt_fresh_id" [@@noalloc]

  let make () = { uid = fresh_id () }
  let uid id = id.uid

  (* The interface makes [t] invariant, so one number is only ever seen at one type. *)
  let provably_equal a b = if a.uid = b.uid then Some (Obj.magic Equal) else None
end
