type !'a t : sync_data with 'a

external make : 'a -> 'a t = "%makemutable"
external make_contended : 'a -> 'a t = "caml_atomic_make_contended"
external get : 'a t @ local -> 'a = "%atomic_load"
external exchange : 'a t @ local -> 'a -> 'a = "caml_atomic_exchange" [@@noalloc]
external compare_and_set : 'a t @ local -> 'a -> 'a -> bool = "caml_atomic_cas" [@@noalloc]
external fetch_and_add : int t @ local -> int -> int = "caml_atomic_fetch_add" [@@noalloc]

let set cell contents = ignore (exchange cell contents)
let incr cell = ignore (fetch_and_add cell 1)
let decr cell = ignore (fetch_and_add cell (-1))
