(* The kinds of existential and universal variables are part of a definition. *)
module A : sig type t = A : ('a : immediate). 'a -> t end =
  struct type t = A : 'a -> t end (* REJECT kinds *)
module B : sig type t = A : 'a -> t end =
  struct type t = A : ('a : float64). 'a -> t end (* REJECT kinds *)
module C : sig type t = { f : 'a. 'a -> 'a } end =
  struct type t = { f : ('a : float64). 'a -> 'a } end (* REJECT field *)
type any_value = Hide : 'a -> any_value
type only_immediate = any_value = Hide : ('a : immediate). 'a -> only_immediate (* REJECT kinds *)
type event = ..
module D : sig type event += E : ('a : immediate). 'a -> event end =
  struct type event += E : 'a -> event end (* REJECT kinds *)

(* A signature may narrow a parameter, but may not drop a modality or add a promise. *)
module E : sig type ('a : immediate) t = A of 'a end = struct type 'a t = A of 'a end
module F : sig type t = { x : string } end =
  struct type t = { x : string @@ global } end (* REJECT modality *)
module G : sig type 'a t : immutable_data end =
  struct type 'a t : immutable_data with 'a end (* REJECT kind *)
module H : sig external id : ('a[@local_opt]) -> 'a = "%identity" end =
  struct external id : ('a[@local_opt]) -> ('a[@local_opt]) = "%identity" end (* REJECT primitives *)
external in_c : ('a : any). 'a -> unit = "stub" (* REJECT any *)
