(** Pseudo-random numbers. Each thread has its own default generator. *)

@@ portable

val init : int -> unit
val full_init : int array @ local -> unit
val self_init : unit -> unit
val bits : unit -> int
val int : int -> int
val full_int : int -> int
val int_in_range : min:int -> max:int -> int
val int32 : Int32.t @ local shared -> Int32.t
val int32_in_range : min:int32 @ local -> max:int32 @ local -> int32
val nativeint : Nativeint.t @ local shared -> Nativeint.t
val nativeint_in_range : min:nativeint @ local shared -> max:nativeint @ local shared -> nativeint
val int64 : Int64.t @ local shared -> Int64.t
val int64_in_range : min:int64 @ local -> max:int64 @ local -> int64
val float : float @ local -> float
val bool : unit -> bool
val bits32 : unit -> Int32.t
val bits64 : unit -> Int64.t
val nativebits : unit -> Nativeint.t

module State : sig
  type t : mutable_data

  val make : int array @ local -> t
  val make_self_init : unit -> t
  val copy : t @ local shared -> t
  val bits : t -> int
  val int : t -> int -> int
  val full_int : t -> int -> int
  val int_in_range : t -> min:int -> max:int -> int
  val int32 : t -> Int32.t @ local shared -> Int32.t
  val int32_in_range : t -> min:int32 @ local -> max:int32 @ local -> int32
  val nativeint : t -> Nativeint.t @ local shared -> Nativeint.t
  val nativeint_in_range : t -> min:nativeint @ local shared -> max:nativeint @ local shared ->
    nativeint
  val int64 : t -> Int64.t @ local shared -> Int64.t
  val int64_in_range : t -> min:int64 @ local -> max:int64 @ local -> int64
  val float : t -> float @ local -> float
  val bool : t -> bool
  val bits32 : t -> Int32.t
  val bits64 : t -> Int64.t
  val nativebits : t -> Nativeint.t
  val split : t -> t
  val to_binary_string : t @ local shared -> string
  val of_binary_string : string @ local -> t
end

val get_state : unit -> State.t
val set_state : State.t @ local shared -> unit
val split : unit -> State.t
