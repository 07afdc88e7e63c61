external register : string -> 'a -> unit = "caml_register_named_value"

let register_exception name (example : exn) =
  let block = Obj.repr example in
  register name (if Obj.tag block = Obj.object_tag then block else Obj.field block 0)
