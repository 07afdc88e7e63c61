type 'a t = 'a lazy_t

exception Undefined = Internal.Undefined

external force : 'a t @ local -> 'a = "%lazy_force"
external from_val : 'a -> 'a t = "caml_lazy_make_forward"
external is_val : 'a t @ local -> bool = "oxrt_lazy_is_forced" [@@noalloc]

let force_val = Internal.force_val
let from_fun compute = lazy (compute ())
let map f suspension = lazy (f (force suspension))

let map_val f suspension =
  if is_val suspension then from_val (f (force suspension)) else map f suspension
