(** Complex numbers. *)

@@ portable

type t = { re : float; im : float }

val zero : t
val one : t
val i : t
val neg : t @ local -> t
val conj : t -> t
val add : t @ local -> t @ local -> t
val sub : t @ local -> t @ local -> t
val mul : t @ local -> t @ local -> t
val inv : t @ local -> t
val div : t @ local -> t @ local -> t
val sqrt : t @ local -> t
val norm2 : t @ local -> float
val norm : t @ local -> float
val arg : t @ local -> float
val polar : float @ local -> float @ local -> t
val exp : t @ local -> t
val log : t @ local -> t
val pow : t @ local -> t @ local -> t
