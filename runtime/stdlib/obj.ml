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
