(** Persistent maps over ordered keys. *)

module type OrderedType = Internal_map_intf.OrderedType

module type S = Internal_map_intf.S

module Make (Ord : OrderedType) : S with type key = Ord.t
