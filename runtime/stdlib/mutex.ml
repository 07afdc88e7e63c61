type t : value mod portable contended

external create : unit -> t = "oxrt_mutex_create"
external lock : t -> unit = "oxrt_mutex_lock"
external try_lock : t -> bool = "oxrt_mutex_try_lock" [@@noalloc]
external unlock : t -> unit = "oxrt_mutex_unlock"

let protect mutex action =
  lock mutex;
  match action () with
  | result ->
    unlock mutex;
    result
  | exception failure ->
    unlock mutex;
    raise failure
