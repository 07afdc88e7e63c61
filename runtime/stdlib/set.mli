(** Persistent sets of ordered elements. *)

module type OrderedType = Internal_set_intf.OrderedType

module type S = Internal_set_intf.S

module Make (Ord : OrderedType) : S with type elt = Ord.t
