(* A match on a GADT can reveal an abstract type of a module, and can name an existential. *)
type (_, _) equal = Refl : ('a, 'a) equal
type shown = Shown : 'a * ('a -> string) -> shown

module Secret : sig
  type t

  val value : t
  val is_int : (t, int) equal
end = struct
  type t = int

  let value = 41
  let is_int = Refl
end

let next : int = let Refl = Secret.is_int in Secret.value + 1
let show (Shown (type a) ((value, print) : a * (a -> string))) = print (value : a)
let () = print_endline (show (Shown (next, string_of_int)))
