(** Persistent maps over ordered keys. *)

module type OrderedType = Internal_map_intf.OrderedType

module type S = Internal_map_intf.S

module Make (Ord : OrderedType) : sig
  type !+'a t : immutable_data with Ord.t with 'a

  include S with type key = Ord.t and type 'a t := 'a t
end
