type t : value mod portable contended

external create : unit -> t = "oxrt_condition_create"
external wait : t -> Mutex.t -> unit = "oxrt_condition_wait"
external wake : t -> everyone:bool -> unit = "oxrt_condition_wake" [@@noalloc]

let signal condition = wake condition ~everyone:false
let broadcast condition = wake condition ~everyone:true
