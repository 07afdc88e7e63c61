(* A mutable variable has one type. *)
let run () =
  let mutable items = [] in
  items <- [ 1 ];
  List.iter print_string items (* REJECT type *)
