(* The L64X128MixRandom generator of Steele and Vigna, "LXM: better splittable pseudorandom number
   generators" (2021). A given seed yields the same numbers as in OCaml 5. *)

module State = struct
  (* Four words: the increment and state of a congruential generator, then xoroshiro128's two. *)
  type t = bytes

  external load : t -> int -> int64 = "%caml_bytes_get64u"
  external store : t -> int -> int64 -> unit = "%caml_bytes_set64u"
  external md5 : bytes -> int -> int -> string = "caml_md5_string"
  external system_seed : unit -> int array = "caml_sys_random_seed"

  let size = 32

  let of_words words =
    let state = Bytes.of_string words in
    store state 0 (Int64.logor (load state 0) 1L);
    if load state 16 = 0L then store state 16 1L;
    if load state 24 = 0L then store state 24 2L;
    state

  let make seed =
    let last = 8 * Array.length seed in
    let material = Bytes.create (last + 1) in
    Array.iteri (fun index n -> store material (8 * index) (Int64.of_int n)) seed;
    let digest marker =
      Bytes.set material last marker;
      md5 material 0 (last + 1)
    in
    of_words (digest '\001' ^ digest '\002')

  let make_self_init () = make (system_seed ())
  let copy = Bytes.copy
  let assign target source = Bytes.blit source 0 target 0 size
  let[@inline] rotate word bits =
    Int64.(logor (shift_left word bits) (shift_right_logical word (64 - bits)))
  let[@inline] fold_high word = Int64.(logxor word (shift_right_logical word 32))
  let[@inline] stir word = Int64.mul (fold_high word) 0xDABA0B6EB09322E3L

  let bits64 state =
    let counter = load state 8 and x = load state 16 in
    let y = Int64.logxor (load state 24) x in
    store state 8 Int64.(add (mul counter 0xD1342543DE82EF95L) (load state 0));
    store state 16 Int64.(logxor (logxor (rotate x 24) y) (shift_left y 16));
    store state 24 (rotate y 37);
    fold_high (stir (stir (Int64.add counter x)))

  let split state =
    let words = Bytes.create size in
    for index = 0 to 3 do
      store words (8 * index) (bits64 state)
    done;
    of_words (Bytes.unsafe_to_string words)

  let binary_prefix = "lxm1:"
  let to_binary_string state = binary_prefix ^ Bytes.to_string state

  let of_binary_string text =
    let start = String.length binary_prefix in
    if String.length text <> start + size || not (String.starts_with ~prefix:binary_prefix text)
    then
      failwith
        ("Random.State.of_binary_string: expected a format compatible with OCaml "
        ^ Sys.ocaml_version);
    of_words (String.sub text start size)

  let mask30 = 0x3FFF_FFFF
  let mask31 = 0x7FFF_FFFF
  let bits state = Int64.to_int (bits64 state) land mask30
  let bits32 state = Int64.to_int32 (bits64 state)
  let nativebits state = Int64.to_nativeint (bits64 state)
  let bool state = bits64 state < 0L

  let rec float state bound =
    let numerator = Int64.shift_right_logical (bits64 state) 11 in
    if numerator = 0L then float state bound else Int64.to_float numerator *. 0x1p-53 *. bound

  (* A draw is made again if it falls in the last, incomplete run of [bound] numbers. *)
  let rec below mask state bound =
    let drawn = Int64.to_int (bits64 state) land mask in
    let result = drawn mod bound in
    if drawn - result > mask - bound + 1 then below mask state bound else result

  let int state bound =
    if bound <= 0 || bound > mask30 then invalid_arg "Random.int" else below mask30 state bound

  let mask_for largest =
    if largest <= mask30 then mask30 else if largest <= mask31 then mask31 else max_int

  let full_int state bound =
    if bound <= 0 then invalid_arg "Random.full_int" else below (mask_for bound) state bound

  let rec draw_between low high draw =
    let drawn = draw () in
    if drawn < low || drawn > high then draw_between low high draw else drawn

  let int_in_range state ~min:low ~max:high =
    if low > high then invalid_arg "Random.int_in_range";
    let mask = mask_for (max (lnot low) high) and span = high - low + 1 in
    if span > 0 && span <= mask then low + below mask state span
    else
      draw_between low high (fun () ->
          let drawn = Int64.to_int (bits64 state) in
          (drawn land mask) - (drawn land (mask + 1)))

  (* The wider types are drawn as int64, from the low [width] bits of the generator's word. *)

  let signed width state = Int64.(shift_right (shift_left (bits64 state) (64 - width)) (64 - width))
  let largest width = Int64.shift_right_logical (-1L) (65 - width)

  let rec wide_below width state bound =
    let drawn = Int64.(logand (shift_right_logical (bits64 state) 1) (largest width)) in
    let result = Int64.rem drawn bound in
    if Int64.(sub drawn result > succ (sub (largest width) bound)) then wide_below width state bound
    else result

  let wide caller width state bound =
    if bound <= 0L then invalid_arg caller else wide_below width state bound

  let wide_in_range caller width state low high =
    if low > high then invalid_arg caller;
    let span = Int64.(succ (sub high low)) in
    if span > 0L && span <= largest width then Int64.add low (wide_below width state span)
    else draw_between low high (fun () -> signed width state)

  let int64 state bound = wide "Random.int64" 64 state bound
  let int32 state bound = Int64.(to_int32 (wide "Random.int32" 32 state (of_int32 bound)))
  let nativeint state bound = Int64.(to_nativeint (int64 state (of_nativeint bound)))
  let int64_in_range state ~min ~max = wide_in_range "Random.int64_in_range" 64 state min max

  let int32_in_range state ~min:low ~max:high =
    Int64.(to_int32 (wide_in_range "Random.int32_in_range" 32 state (of_int32 low) (of_int32 high)))

  let nativeint_in_range state ~min:low ~max:high =
    Int64.(to_nativeint (int64_in_range state ~min:(of_nativeint low) ~max:(of_nativeint high)))
end

external assume_portable : 'a -> 'a @ portable = "%obj_magic"

let generator =
  Domain.DLS.new_key ~split_from_parent:State.split (fun () -> State.make [| 314159265 |])

(* Each thread has a generator of its own, which no function here lets out. *)
let own : unit -> State.t = assume_portable (fun () -> Domain.DLS.get generator)
let get_state () = State.copy (own ())
let set_state state = State.assign (own ()) state
let full_init seed = set_state (State.make seed)
let init seed = full_init [| seed |]
let self_init () = set_state (State.make_self_init ())
let split () = State.split (own ())
let bits () = State.bits (own ())
let bits32 () = State.bits32 (own ())
let bits64 () = State.bits64 (own ())
let nativebits () = State.nativebits (own ())
let bool () = State.bool (own ())
let int bound = State.int (own ()) bound
let full_int bound = State.full_int (own ()) bound
let int32 bound = State.int32 (own ()) bound
let int64 bound = State.int64 (own ()) bound
let nativeint bound = State.nativeint (own ()) bound
let float bound = State.float (own ()) bound
let int_in_range ~min ~max = State.int_in_range (own ()) ~min ~max
let int32_in_range ~min ~max = State.int32_in_range (own ()) ~min ~max
let int64_in_range ~min ~max = State.int64_in_range (own ()) ~min ~max
let nativeint_in_range ~min ~max = State.nativeint_in_range (own ()) ~min ~max
