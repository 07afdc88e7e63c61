module Outer = struct let cell = ref 0 end

let included () = Toy.spawn (fun () ->
  let module M = struct include Outer end in
  incr M.cell) (* REJECT contended *)

let constrained () = Toy.spawn (fun () ->
  let module M : sig val cell : int ref end = Outer in
  incr M.cell) (* REJECT contended *)

let nested () = Toy.spawn (fun () ->
  let module M : sig module N : sig val cell : int ref end end = struct module N = Outer end in
  incr M.N.cell) (* REJECT contended *)

let opened () = Toy.spawn (fun () ->
  let open struct include Outer end in
  incr cell) (* REJECT contended *)

let made_outside () =
  let module M = struct let cell = ref 0 end in
  Toy.spawn (fun () -> incr M.cell) (* REJECT contended *)

let result_of_branch (text : string @ local) flag : string @ global =
  let first, _ = if flag then "a", "b" else text, "c" in
  first (* REJECT local *)
