external strange : int -> int = "%no_such_primitive" let n = strange 1 (* REJECT supported|primitive *)
