module type S = Internal_digest_intf.S

type state

external md5 : unit -> state = "oxrt_md5_start"
external md5_of : bytes @ local shared -> int -> int -> string = "caml_md5_string"
external blake2b : int -> state = "oxrt_blake2b_start"
external add : state -> bytes @ local shared -> int -> int -> unit = "oxrt_digest_add" [@@noalloc]
external finish : state -> string = "oxrt_digest_finish"

(* A negative count asks for all that is left. *)
let rec add_channel state chunk channel count =
  let wanted = if count < 0 then Bytes.length chunk else min count (Bytes.length chunk) in
  let got = input channel chunk 0 wanted in
  if got = 0 && count > 0 then raise End_of_file;
  add state chunk 0 got;
  if got > 0 then add_channel state chunk channel (count - got)

let hex_digit_value = function
  | '0' .. '9' as c -> Char.code c - Char.code '0'
  | ('a' .. 'f' | 'A' .. 'F') as c -> Char.code (Char.lowercase_ascii c) - Char.code 'a' + 10
  | _ -> invalid_arg "Digest.of_hex"

module Make (Algorithm : sig @@ portable
  val hash_length : int
  val start : unit -> state
  val whole : bytes @ local shared -> int -> int -> string
end) =
struct
  type t = string

  let hash_length = Algorithm.hash_length
  let compare = String.compare
  let equal = String.equal

  let digest_range caller data start count =
    Internal.check_range caller start count (Bytes.length data);
    Algorithm.whole data start count

  let subbytes data start count = digest_range "Digest.subbytes" data start count
  let substring text start count =
    digest_range "Digest.substring" (Bytes.unsafe_of_string text) start count
  let bytes data = subbytes data 0 (Bytes.length data)
  let string text = substring text 0 (String.length text)

  let channel source count =
    let state = Algorithm.start () in
    add_channel state (Bytes.create 16384) source count;
    finish state

  let file path =
    let source = open_in_bin path in
    Fun.protect ~finally:(fun () -> close_in source) (fun () -> channel source (-1))

  let output target digest = output_string target digest
  let input source = really_input_string source hash_length

  let to_hex digest =
    if String.length digest <> hash_length then invalid_arg "Digest.to_hex";
    String.init (2 * hash_length) (fun index ->
        let byte = Char.code digest.[index / 2] in
        "0123456789abcdef".[if index mod 2 = 0 then byte / 16 else byte mod 16])

  let of_hex text =
    if String.length text <> 2 * hash_length then invalid_arg "Digest.of_hex";
    String.init hash_length (fun index ->
        Char.chr ((16 * hex_digit_value text.[2 * index]) + hex_digit_value text.[(2 * index) + 1]))
end

module Blake (Size : sig val hash_length : int end) = Make (struct
  include Size

  let start () = blake2b hash_length

  let whole data first count =
    let state = start () in
    add state data first count;
    finish state
end)

module BLAKE128 = Blake (struct let hash_length = 16 end)
module BLAKE256 = Blake (struct let hash_length = 32 end)
module BLAKE512 = Blake (struct let hash_length = 64 end)

module MD5 = Make (struct
  let hash_length = 16
  let start () = md5 ()
  let whole = md5_of
end)

include MD5

let from_hex = of_hex
