type t
type raw_data = nativeint

external repr : 'a -> t = "%identity"
external obj : t -> 'a = "%identity"
external magic : 'a -> 'b = "%identity"
external is_int : t @ local contended -> bool = "%obj_is_int"
external tag : t @ local contended -> int = "caml_obj_tag" [@@noalloc]
external size : t @ local contended -> int = "%obj_size"
external field : t -> int -> t = "%obj_field"
external set_field : t -> int -> t -> unit = "%obj_set_field"
external raw_field : t -> int -> raw_data = "caml_obj_raw_field"
external set_raw_field : t -> int -> raw_data -> unit = "caml_obj_set_raw_field"
external reachable_words : t -> int = "caml_obj_reachable_words"
external new_block : int -> int -> t = "caml_obj_block"
external dup : t -> t = "caml_obj_dup"
external with_tag : int -> t -> t = "caml_obj_with_tag"
external add_offset : t -> int32 -> t = "caml_obj_add_offset"
external get_float : floatarray -> int -> float = "%floatarray_safe_get"
external set_float : floatarray -> int -> float -> unit = "%floatarray_safe_set"

let is_block datum = not (is_int datum)
let double_field block index = get_float (obj block) index
let set_double_field block index number = set_float (obj block) index number
let first_non_constant_constructor_tag = 0
let last_non_constant_constructor_tag = 243
let forcing_tag = 244
let cont_tag = 245
let lazy_tag = 246
let closure_tag = 247
let object_tag = 248
let infix_tag = 249
let forward_tag = 250
let no_scan_tag = 251
let abstract_tag = 251
let string_tag = 252
let double_tag = 253
let double_array_tag = 254
let custom_tag = 255
let int_tag = 1000
let out_of_heap_tag = 1001
let unaligned_tag = 1002

module Extension_constructor = struct
  let is_constructor datum = tag datum = object_tag && tag (field datum 0) = string_tag

  let of_val variant : extension_constructor =
    let datum = repr variant in
    let constructor = if tag datum = 0 && size datum > 0 then field datum 0 else datum in
    if is_constructor constructor then obj constructor else invalid_arg "Obj.extension_constructor"

  type t = extension_constructor

  let name (constructor : t) : string = obj (field (repr constructor) 0)
  let id (constructor : t) : int = obj (field (repr constructor) 1)
end

module Ephemeron = struct
  type obj_t = t
  type t

  (* Slot 0 holds the data, and the keys follow it. *)
  external allocate : int -> t = "oxrt_ephemeron_create"
  external length : t -> int = "oxrt_ephemeron_key_count" [@@noalloc]
  external set : t -> int -> obj_t -> unit = "oxrt_ephemeron_set" [@@noalloc]
  external unset : t -> int -> unit = "oxrt_ephemeron_unset" [@@noalloc]
  external is_set : t -> int -> bool = "oxrt_ephemeron_is_set" [@@noalloc]
  external get : t -> int -> obj_t option = "oxrt_ephemeron_get"
  external get_copy : t -> int -> obj_t option = "oxrt_ephemeron_get_copy"
  external blit : t -> int -> t -> int -> int -> unit = "oxrt_ephemeron_blit" [@@noalloc]

  let max_ephe_length = Internal.max_array_length - 2

  let create count =
    Internal.check_range "Obj.Ephemeron.create" 0 count max_ephe_length;
    allocate count

  let key_slot caller e index count =
    Internal.check_range caller index count (length e);
    index + 1

  let get_key e index = get e (key_slot "Obj.Ephemeron.get_key" e index 1)
  let get_key_copy e index = get_copy e (key_slot "Obj.Ephemeron.get_key_copy" e index 1)
  let set_key e index key = set e (key_slot "Obj.Ephemeron.set_key" e index 1) key
  let unset_key e index = unset e (key_slot "Obj.Ephemeron.unset_key" e index 1)
  let check_key e index = is_set e (key_slot "Obj.Ephemeron.check_key" e index 1)

  let blit_key source start target target_start count =
    let slot e index = key_slot "Obj.Ephemeron.blit_key" e index count in
    blit source (slot source start) target (slot target target_start) count

  let get_data e = get e 0
  let get_data_copy e = get_copy e 0
  let set_data e data = set e 0 data
  let unset_data e = unset e 0
  let check_data e = is_set e 0
  let blit_data source target = blit source 0 target 0 1
end
