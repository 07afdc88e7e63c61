(* Only numbers can be passed to C unboxed. *)
external f : (string [@unboxed]) -> int = "f_byte" "f" (* REJECT unboxed *)
