(* An alias of a sibling sees that sibling as the signature narrows it, also once it is copied. *)
module type NARROW = sig val second : int end

module Outer : sig
  module Inner : NARROW
  module Same = Inner
end = struct
  module Inner = struct let first = 1 let second = 2 end
  module Same = Inner
end

module Copied : sig module Same : NARROW end = Outer

module Shadowing = struct
  include Outer
  module Inner = struct let second = 3 end
end

let () =
  List.iter print_int [ Outer.Same.second; Copied.Same.second; Shadowing.Same.second; Shadowing.Inner.second ];
  print_newline ()
