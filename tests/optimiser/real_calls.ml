(* A call to an [@inline never] function is made, however pure, repeated or constant. *)
(* => asm Real_calls.twice has (?s)callq Real_calls.square.*callq Real_calls.square *)
(* => asm Real_calls.square has imul *)
let[@inline never] square x = x * x
let[@inline never] twice () = square 3 + square 3
let () = print_int (twice ())
