(* A constraint with a variable learns its type from the packed module, even a nested one. *)
module type SOURCE = sig module Item : sig type t end val next : unit -> Item.t end
module type SAME = SOURCE

let take (type a) (module S : SOURCE with type Item.t = a) = S.next ()
let rename (source : (module SOURCE)) : (module SAME) = source

let () =
  print_int (take (module struct module Item = Int let next () = 7 end));
  print_endline (take (module struct module Item = struct type t = string end let next () = "!" end));
  let module S = (val rename (module struct module Item = Unit let next = print_newline end)) in
  ignore (S.next ())
