(* Three ways to cross between OCaml and C. An external's convention is part of its type, so it is
   the same in every variant: what the variants change is the OCaml around it. *)
external blend_boxed : float -> float -> float = "ffi_blend_boxed"

external blend : (float[@unboxed]) -> (float[@unboxed]) -> (float[@unboxed])
  = "ffi_blend_boxed" "ffi_blend"
[@@noalloc]

external fold : (int -> int -> int) -> int -> int = "ffi_fold"

let[@inline never] boxed_step level i = blend_boxed level (float_of_int (i land 255))
let[@inline never] unboxed_step level i = blend level (float_of_int (i land 255))

let boxed_calls count =
  let level = ref 0.0 in
  for i = 1 to count do
    level := boxed_step !level i
  done;
  !level

let unboxed_calls count =
  let level = ref 0.0 in
  for i = 1 to count do
    level := unboxed_step !level i
  done;
  !level

let callbacks count = fold (fun total i -> (total + (i * i)) land 0xFFFFFF) count
let run count = (boxed_calls count, unboxed_calls count, callbacks count)
