(* Plain OCaml can implement the library's signatures, whatever modes and kinds the library has. *)
let calls = ref []

module Traced : module type of List = struct
  include List

  let iter f items = calls := (fun () -> iter f items) :: !calls
end

module type Folding = sig val fold : (int -> 'a -> 'a) -> Set.Make(Int).t -> 'a -> 'a end

module With_fold (F : Folding) : Set.S = struct
  include Set.Make (Int)

  let fold = F.fold
end

let () =
  Traced.iter print_int [ 1; 2 ];
  List.iter (fun call -> call ()) !calls;
  print_newline ()
