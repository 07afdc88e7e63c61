(** Names under which C finds OCaml values, with [caml_named_value]. *)

val register : string -> 'a -> unit

(** Registers the exception's constructor, which is what [caml_raise_with_arg] takes. *)
val register_exception : string -> exn -> unit
