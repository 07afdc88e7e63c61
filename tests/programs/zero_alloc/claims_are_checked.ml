module Pair : sig val[@zero_alloc] make : int -> int * int end = struct
  let make x = (x, x) (* REJECT allocate *)
end

module Checked : sig val positive : int -> int [@@zero_alloc strict] end = struct
  let[@zero_alloc] positive x = if x > 0 then x else failwith (string_of_int x) (* REJECT strict *)
end

let[@zero_alloc assume] may_fail x = if x > 0 then x else failwith (string_of_int x)
let[@zero_alloc strict] never_fails x = may_fail x (* REJECT may_fail *)

[@@@zero_alloc all]

let listed x = [ x ] (* REJECT allocate *)
let[@zero_alloc ignore] excused x = [ x ]
