(* Hashtbl, Map and Set with labelled arguments. *)

module Hashtbl = struct
  open struct module Plain = Hashtbl end
  include Hashtbl

  let add table ~key ~data = add table key data
  let replace table ~key ~data = replace table key data
  let iter ~f table = iter (fun key data -> f ~key ~data) table
  let filter_map_inplace ~f table = filter_map_inplace (fun key data -> f ~key ~data) table
  let fold ~f table ~init = fold (fun key data acc -> f ~key ~data acc) table init

  module type S = sig
    include Plain.S

    val add : 'a t -> key:key -> data:'a -> unit
    val replace : 'a t -> key:key -> data:'a -> unit
    val iter : f:(key:key -> data:'a -> unit) -> 'a t -> unit
    val filter_map_inplace : f:(key:key -> data:'a -> 'a option) -> 'a t -> unit
    val fold : f:(key:key -> data:'a -> 'acc -> 'acc) -> 'a t -> init:'acc -> 'acc
  end

  module type SeededS = sig
    include S

    val create : ?random:bool -> int -> 'a t
  end

  module Labelled (Table : Plain.S) = struct
    include Table

    let add table ~key ~data = add table key data
    let replace table ~key ~data = replace table key data
    let iter ~f table = iter (fun key data -> f ~key ~data) table
    let filter_map_inplace ~f table = filter_map_inplace (fun key data -> f ~key ~data) table
    let fold ~f table ~init = fold (fun key data acc -> f ~key ~data acc) table init
  end

  module Make (H : HashedType) = Labelled (Plain.Make (H))

  module MakeSeeded (H : SeededHashedType) = struct
    open struct module Table = Plain.MakeSeeded (H) end

    include Labelled (struct
      include Table

      let create size = create size
    end)

    let create = Table.create
  end
end

module Map = struct
  module type OrderedType = Map.OrderedType

  module type S = sig
    include Map.S

    val add : key:key -> data:'a -> 'a t -> 'a t
    val add_to_list : key:key -> data:'a -> 'a list t -> 'a list t
    val update : key:key -> f:('a option -> 'a option) -> 'a t -> 'a t
    val merge : f:(key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t
    val union : f:(key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t
    val find_first : f:(key -> bool) -> 'a t -> key * 'a
    val find_first_opt : f:(key -> bool) -> 'a t -> (key * 'a) option
    val find_last : f:(key -> bool) -> 'a t -> key * 'a
    val find_last_opt : f:(key -> bool) -> 'a t -> (key * 'a) option
    val iter : f:(key:key -> data:'a -> unit) -> 'a t -> unit
    val fold : f:(key:key -> data:'a -> 'acc -> 'acc) -> 'a t -> init:'acc -> 'acc
    val map : f:('a -> 'b) -> 'a t -> 'b t
    val mapi : f:(key -> 'a -> 'b) -> 'a t -> 'b t
    val filter : f:(key -> 'a -> bool) -> 'a t -> 'a t
    val filter_map : f:(key -> 'a -> 'b option) -> 'a t -> 'b t
    val partition : f:(key -> 'a -> bool) -> 'a t -> 'a t * 'a t
    val equal : cmp:('a -> 'a -> bool) -> 'a t -> 'a t -> bool
    val compare : cmp:('a -> 'a -> int) -> 'a t -> 'a t -> int
    val for_all : f:(key -> 'a -> bool) -> 'a t -> bool
    val exists : f:(key -> 'a -> bool) -> 'a t -> bool
  end

  module Make (Ord : OrderedType) = struct
    include Map.Make (Ord)

    let add ~key ~data x = add key data x
    let add_to_list ~key ~data x = add_to_list key data x
    let update ~key ~f x = update key f x
    let merge ~f a b = merge f a b
    let union ~f a b = union f a b
    let find_first ~f x = find_first f x
    let find_first_opt ~f x = find_first_opt f x
    let find_last ~f x = find_last f x
    let find_last_opt ~f x = find_last_opt f x
    let iter ~f x = iter (fun key data -> f ~key ~data) x
    let fold ~f x ~init = fold (fun key data acc -> f ~key ~data acc) x init
    let map ~f x = map f x
    let mapi ~f x = mapi f x
    let filter ~f x = filter f x
    let filter_map ~f x = filter_map f x
    let partition ~f x = partition f x
    let equal ~cmp a b = equal cmp a b
    let compare ~cmp a b = compare cmp a b
    let for_all ~f x = for_all f x
    let exists ~f x = exists f x
  end
end

module Set = struct
  module type OrderedType = Set.OrderedType

  module type S = sig
    include Set.S

    val find_first : f:(elt -> bool) -> t -> elt
    val find_first_opt : f:(elt -> bool) -> t -> elt option
    val find_last : f:(elt -> bool) -> t -> elt
    val find_last_opt : f:(elt -> bool) -> t -> elt option
    val iter : f:(elt -> unit) -> t -> unit
    val fold : f:(elt -> 'acc -> 'acc) -> t -> init:'acc -> 'acc
    val map : f:(elt -> elt) -> t -> t
    val filter : f:(elt -> bool) -> t -> t
    val filter_map : f:(elt -> elt option) -> t -> t
    val partition : f:(elt -> bool) -> t -> t * t
    val for_all : f:(elt -> bool) -> t -> bool
    val exists : f:(elt -> bool) -> t -> bool
  end

  module Make (Ord : OrderedType) = struct
    include Set.Make (Ord)

    let find_first ~f x = find_first f x
    let find_first_opt ~f x = find_first_opt f x
    let find_last ~f x = find_last f x
    let find_last_opt ~f x = find_last_opt f x
    let iter ~f x = iter f x
    let fold ~f x ~init = fold f x init
    let map ~f x = map f x
    let filter ~f x = filter f x
    let filter_map ~f x = filter_map f x
    let partition ~f x = partition f x
    let for_all ~f x = for_all f x
    let exists ~f x = exists f x
  end
end
