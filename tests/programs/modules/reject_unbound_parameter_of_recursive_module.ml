(* After the mistake, the paths into the applications lead nowhere. *)
module Index (Key : Set.Misspelt) = struct (* REJECT Unbound *)
  module rec Table : sig
    type t = Set.Make(Key).t Map.Make(Key).t
    val compare : t -> t -> int
  end = struct
    type t = Set.Make(Key).t Map.Make(Key).t
    let compare _ _ = 0
  end
  and Tables : (Set.S with type elt = Table.t) = Set.Make (Table)
end
