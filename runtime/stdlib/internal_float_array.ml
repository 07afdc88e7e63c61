(* Float.Array. A floatarray is laid out as a float array is, so Array does the work. *)

type t = floatarray

external view : (t[@local_opt]) -> (float array[@local_opt]) = "%identity"
external views : t list -> float array list = "%identity"
external seal : float array -> t = "%identity"
external length : t @ local contended -> int = "%floatarray_length"
external get : t @ local shared -> int -> float = "%floatarray_safe_get"
external set : t @ local -> int -> float @ local -> unit = "%floatarray_safe_set"
external unsafe_get : t @ local shared -> int -> float = "%floatarray_unsafe_get"
external unsafe_set : t @ local -> int -> float @ local -> unit = "%floatarray_unsafe_set"
external create : int -> t = "caml_floatarray_create"

let[@inline] check caller array start count = Internal.check_range caller start count (length array)

let init count f =
  if count < 0 then invalid_arg "Float.Array.init";
  seal (Array.init count f)

let fill array start count x =
  check "Float.Array.fill" array start count;
  Array.fill (view array) start count x

let make count x =
  let array = create count in
  fill array 0 count x;
  array

let matrix caller rows columns row =
  if columns < 0 then invalid_arg caller;
  Array.init rows row

let make_matrix rows columns x =
  matrix "Float.Array.make_matrix" rows columns (fun _ -> make columns x)

let init_matrix rows columns f =
  matrix "Float.Array.init_matrix" rows columns (fun row -> init columns (f row))

let sub array start count =
  check "Float.Array.sub" array start count;
  seal (Array.sub (view array) start count)

let blit source start target target_start count =
  check "Float.array.blit" source start count;
  check "Float.array.blit" target target_start count;
  Array.blit (view source) start (view target) target_start count

let same_length caller a b =
  if length a <> length b then invalid_arg (caller ^ ": arrays must have the same length")

let iter2 f a b =
  same_length "Float.Array.iter2" a b;
  Array.iter2 f (view a) (view b)

let map2 f a b =
  same_length "Float.Array.map2" a b;
  seal (Array.map2 f (view a) (view b))

let append a b = seal (Array.append (view a) (view b))
let concat arrays = seal (Array.concat (views arrays))
let copy array = seal (Array.copy (view array))
let to_list array = Array.to_list (view array)
let of_list list = seal (Array.of_list list)
let to_seq array = Array.to_seq (view array)
let to_seqi array = Array.to_seqi (view array)
let of_seq items = seal (Array.of_seq items)
let map f array = seal (Array.map f (view array))
let mapi f array = seal (Array.mapi f (view array))
let map_to_array f array = Array.map f (view array)
let map_from_array f array = seal (Array.map f array)
let fold_left f acc array = Array.fold_left f acc (view array)
let fold_right f array acc = Array.fold_right f (view array) acc
let mem x array = Array.mem x (view array)
let mem_ieee x array = Array.exists (fun element -> element = x) (view array)
let shuffle ~rand array = Array.shuffle ~rand (view array)
let iter f array = Array.iter f (view array)
let iteri f array = Array.iteri f (view array)
let map_inplace f array = Array.map_inplace f (view array)
let mapi_inplace f array = Array.mapi_inplace f (view array)
let for_all f array = Array.for_all f (view array)
let exists f array = Array.exists f (view array)
let find_opt f array = Array.find_opt f (view array)
let find_index f array = Array.find_index f (view array)
let find_map f array = Array.find_map f (view array)
let find_mapi f array = Array.find_mapi f (view array)
let sort f array = Array.sort f (view array)
let stable_sort f array = Array.stable_sort f (view array)
let fast_sort f array = Array.fast_sort f (view array)
