(* An [@@unboxed] integer crosses locality, and a global field shields its contents. *)
type id = Id of int [@@unboxed]
type 'a pinned = { pinned : 'a @@ global } [@@unboxed]

let release (id : id @ local) : id @ global = id
let unpin (text : string pinned @ local) : string @ global = text.pinned

let () =
  let (Id n) = release (Id 4) in
  Printf.printf "%d %s\n" n (unpin { pinned = "kept" })
