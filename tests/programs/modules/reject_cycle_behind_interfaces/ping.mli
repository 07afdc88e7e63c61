val play : int -> int
