(** Persistent sets of ordered elements. *)

module type OrderedType = Internal_set_intf.OrderedType

module type S = Internal_set_intf.S

module Make (Ord : OrderedType) : sig
  type t : immutable_data with Ord.t

  include S with type elt = Ord.t and type t := t
end
