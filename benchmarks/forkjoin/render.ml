(* Recursive two-way fork/join. Each leaf renders lists of bits into a buffer of its own. *)
open Float_u.O_dot

type summary = { digest : int64#; density : float# }

let words_per_leaf = 16
let bits_per_word = 32
let word_at index = (index * 0x2545F4914F6CDD1D) lsr 24

(* Puts the [count] lowest bits of [word] before [bits], in the caller's region. *)
let rec push_bits word count (bits @ local) = exclave_
  if count = 0 then bits else push_bits (word lsr 1) (count - 1) (stack_ ((word land 1 = 1) :: bits))

let rec add_bits buffer (bits @ local) =
  match bits with
  | [] -> ()
  | bit :: rest ->
    Buffer.add_char buffer (if bit then '1' else '0');
    add_bits buffer rest

let add_word buffer word =
  let bits = push_bits word bits_per_word [] in
  add_bits buffer bits [@nontail]

let mix digest value = Int64_u.add (Int64_u.mul digest #33L) value

let[@zero_alloc] [@inline never] summarise text =
  let mutable digest = #5381L in
  let mutable ones = 0 in
  for i = 0 to String.length text - 1 do
    let code = Char.code text.[i] in
    digest <- mix digest (Int64_u.of_int code);
    ones <- ones + (code land 1)
  done;
  #(digest, Float_u.of_int ones /. Float_u.of_int (String.length text))

let[@inline never] leaf index =
  let buffer = Buffer.create (words_per_leaf * bits_per_word) in
  for i = 0 to words_per_leaf - 1 do
    add_word buffer (word_at ((index * words_per_leaf) + i))
  done;
  let #(digest, density) = summarise (Buffer.contents buffer) in
  { digest; density }

let rec split first count =
  if count <= 1 then leaf first
  else
    let half = count / 2 in
    let left, right =
      Toy.fork_join2 (fun () -> split first half) (fun () -> split (first + half) (count - half))
    in
    { digest = mix left.digest right.digest; density = (left.density +. right.density) *. #0.5 }

let run leaves =
  let summary = split 0 leaves in
  (Int64_u.to_int64 summary.digest, Float_u.to_float summary.density)
