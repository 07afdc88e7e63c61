(* Unboxed numbers and products pass through signatures, functors, includes and packages. *)
module type Point = sig
  val scale : float#
  val origin : #(int64# * string)
  val shift : by:float# -> #(float# * int) -> #(float# * int)
end

module Base = struct
  let hidden = 1
  let origin = #(#5L, "five")
  let scale = Float_u.of_int (Sys.opaque_identity 3)
  let shift ~by #(x, n) = #(Float_u.add x by, n + hidden)
end

module Double (P : Point) = struct
  include P
  let scale = Float_u.add scale scale
end

let[@inline never] show (module P : Point) =
  let #(n, name) = P.origin in
  let later = P.shift #(P.scale, 1) in
  let #(x, count) = later ~by:#0.5 in
  Printf.printf "%Ld %s %g %d\n" (Int64_u.to_int64 n) name (Float_u.to_float x) count

let () =
  show (module Base);
  show (module Double (Base))
