(* Programs written for OCaml sometimes use these names in place of Lazy's. *)

type 'a t = 'a lazy_t

exception Undefined = Lazy.Undefined
