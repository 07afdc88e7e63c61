module Raw = Internal_ephemeron

module type S = Internal_weak_intf.Table
module type SeededS = Internal_weak_intf.Seeded_table

module Without_seed (Table : SeededS) = struct
  include Table

  let create capacity = create ~random:false capacity
end

let query_keys ephemeron keys = if Raw.has_keys ephemeron keys then Raw.data ephemeron else None

(* A list of ephemerons that is searched by physical equality of their keys. *)
module Any_bucket = struct
  type bucket = Raw.t list ref

  let make () : bucket = ref []
  let add bucket keys content = bucket := Raw.make keys content :: !bucket
  let remove bucket keys = bucket := Raw.remove_first (fun entry -> Raw.has_keys entry keys) !bucket
  let find bucket keys = List.find_map (fun entry -> query_keys entry keys) !bucket
  let length (bucket : bucket) = List.length !bucket
  let clear (bucket : bucket) = bucket := []
end

module K1 = struct
  type ('k, 'd) t = Raw.t

  let split key = [ Obj.repr key ]
  let make key content = Raw.make (split key) content
  let query ephemeron key = query_keys ephemeron (split key)

  module MakeSeeded (H : Hashtbl.SeededHashedType) = Raw.Table (Raw.One_key (H))
  module Make (H : Hashtbl.HashedType) = Without_seed (MakeSeeded (Raw.Unseeded (H)))

  module Bucket = struct
    include Any_bucket

    type ('k, 'd) t = bucket

    let add bucket key content = add bucket (split key) content
    let remove bucket key = remove bucket (split key)
    let find bucket key = find bucket (split key)
  end
end

module K2 = struct
  type ('k1, 'k2, 'd) t = Raw.t

  let split first second = [ Obj.repr first; Obj.repr second ]
  let make first second content = Raw.make (split first second) content
  let query ephemeron first second = query_keys ephemeron (split first second)

  module MakeSeeded (H1 : Hashtbl.SeededHashedType) (H2 : Hashtbl.SeededHashedType) =
  Raw.Table (struct
    type t = H1.t * H2.t

    let equal (a1, a2) (b1, b2) = H1.equal a1 b1 && H2.equal a2 b2
    let seeded_hash seed (a1, a2) = (H1.seeded_hash seed a1 * 31) + H2.seeded_hash seed a2
    let split (first, second) = split first second
    let join parts = (Obj.obj (List.hd parts), Obj.obj (List.nth parts 1))
  end)

  module Make (H1 : Hashtbl.HashedType) (H2 : Hashtbl.HashedType) =
    Without_seed (MakeSeeded (Raw.Unseeded (H1)) (Raw.Unseeded (H2)))

  module Bucket = struct
    include Any_bucket

    type ('k1, 'k2, 'd) t = bucket

    let add bucket first second content = add bucket (split first second) content
    let remove bucket first second = remove bucket (split first second)
    let find bucket first second = find bucket (split first second)
  end
end

module Kn = struct
  type ('k, 'd) t = Raw.t

  let split keys = List.map Obj.repr (Array.to_list keys)
  let make keys content = Raw.make (split keys) content
  let query ephemeron keys = query_keys ephemeron (split keys)

  module MakeSeeded (H : Hashtbl.SeededHashedType) = Raw.Table (struct
    type t = H.t array

    let equal a b = Array.length a = Array.length b && Array.for_all2 H.equal a b
    let seeded_hash seed = Array.fold_left (fun sum key -> (sum * 31) + H.seeded_hash seed key) 0
    let split = split
    let join parts = Array.of_list (List.map Obj.obj parts)
  end)

  module Make (H : Hashtbl.HashedType) = Without_seed (MakeSeeded (Raw.Unseeded (H)))

  module Bucket = struct
    include Any_bucket

    type ('k, 'd) t = bucket

    let add bucket keys content = add bucket (split keys) content
    let remove bucket keys = remove bucket (split keys)
    let find bucket keys = find bucket (split keys)
  end
end
