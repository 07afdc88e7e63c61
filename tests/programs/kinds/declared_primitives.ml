external[@layout_poly] create : ('a : any). int -> 'a array = "%makearray_dynamic_uninit"
external[@layout_poly] get : ('a : any). 'a array -> int -> 'a = "%array_safe_get"
external[@layout_poly] blit : ('a : any). 'a array -> int -> 'a array -> int -> int -> unit
  = "%arrayblit"
external add : float# -> float# -> float# = "%float#_add"
external make_local : int -> 'a -> 'a array @ local = "caml_make_local_vect"

module Float_u = Stdlib_upstream_compatible.Float_u
module type Number = sig type t : float64 val one : t end

let one (module N : Number with type t = float#) = Sys.opaque_identity N.one

let () =
  let pairs : #(int * float#) array = create 3 in
  blit [| #(1, #0.5); #(2, #1.5); #(3, #2.5) |] 1 pairs 0 2;
  let #(n, x) = get pairs 1 in
  let x = add x (one (module struct type t = float# let one = #1.0 end)) in
  let names = make_local 2 "none" in
  blit [| "ox" |] 0 [| "a"; "b" |] 1 1;
  Printf.printf "%d %g %s\n" n (Float_u.to_float x) names.(1);
  print_endline (Or_null.value (Stdlib_stable.Or_null.map string_of_int (This 4)) ~default:"")
