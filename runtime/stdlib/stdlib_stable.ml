(* The name under which OxCaml's own library has Or_null. *)

module Or_null = Or_null
