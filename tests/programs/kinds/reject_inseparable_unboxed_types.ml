(* An array of each refused type could hold both floats and other values. *)
type 'a wrapper = Wrap of 'a [@@unboxed]
type 'a same = 'a
type 'a abstract
type a = A : 'a -> a [@@unboxed] (* REJECT floats *)
type b = B : 'a wrapper -> b [@@unboxed] (* REJECT floats *)
type c = C : 'a same -> c [@@unboxed] (* REJECT floats *)
type d = D : 'a abstract -> d [@@unboxed] (* REJECT floats *)
type e = E : 'a list -> e [@@unboxed]
type f = F : ('a -> unit) -> f [@@unboxed]
type 'a g = G : 'a abstract -> 'a g [@@unboxed]
