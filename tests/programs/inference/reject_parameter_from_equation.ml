(* A pattern is matched only once all arguments are given, so it cannot justify another. *)
type _ sort = Successor : (int -> int) sort | Text : string sort

let make : type a. a sort -> a = fun Successor n -> n + 1 (* REJECT arguments *)
