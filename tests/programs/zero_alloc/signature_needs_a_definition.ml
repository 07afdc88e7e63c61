module M : sig val[@zero_alloc] f : int -> string end = struct (* REJECT zero_alloc *)
  let f = string_of_int
end
