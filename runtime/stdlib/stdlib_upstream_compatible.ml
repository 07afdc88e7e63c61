(* The name under which OxCaml's own library has the unboxed numbers. *)

module Float_u = Float_u
module Int32_u = Int32_u
module Int64_u = Int64_u
