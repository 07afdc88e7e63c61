(* Applying a functor runs code whose state is unknown. *)
let count = ref 0

module Tick () = struct
  let () = incr count
end

let () = Toy.spawn (fun () -> let module _ = Tick () in ()) (* REJECT portable *)
