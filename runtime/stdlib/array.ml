type 'a t = 'a array

external length : ('a array[@local_opt]) @ contended -> int = "%array_length"
external get : ('a array[@local_opt]) -> int -> 'a = "%array_safe_get"
external set : ('a array[@local_opt]) -> int -> 'a -> unit = "%array_safe_set"
external unsafe_get : ('a array[@local_opt]) -> int -> 'a = "%array_unsafe_get"
external unsafe_set : ('a array[@local_opt]) -> int -> 'a -> unit = "%array_unsafe_set"
external make : int -> 'a -> 'a array = "caml_array_make"
external create_float : int -> float array = "caml_array_create_float"
external append : 'a array @ local -> 'a array @ local -> 'a array = "caml_array_append"
external concat : 'a array list @ local -> 'a array = "caml_array_concat"
external unsafe_sub : 'a array @ local -> int -> int -> 'a array = "caml_array_sub"
external unsafe_fill : 'a array @ local -> int -> int -> 'a -> unit = "caml_array_fill" [@@noalloc]
external unsafe_blit : 'a array @ local -> int -> 'a array @ local -> int -> int -> unit
  = "caml_array_blit" [@@noalloc]

module Floatarray = struct
  external create : int -> floatarray = "caml_floatarray_create"
  external length : floatarray -> int = "%floatarray_length"
  external get : floatarray -> int -> float = "%floatarray_safe_get"
  external set : floatarray -> int -> float -> unit = "%floatarray_safe_set"
  external unsafe_get : floatarray -> int -> float = "%floatarray_unsafe_get"
  external unsafe_set : floatarray -> int -> float -> unit = "%floatarray_unsafe_set"
end

(* Making and copying *)

(* The first element decides whether the array is a flat one of floats. *)
let[@inline] tabulate count f =
  if count = 0 then [||]
  else begin
    let array = make count (f 0) in
    for index = 1 to count - 1 do
      unsafe_set array index (f index)
    done;
    array
  end

let init count f = if count < 0 then invalid_arg "Array.init" else tabulate count f

let make_matrix rows columns element =
  if columns < 0 then invalid_arg "Array.make_matrix";
  tabulate rows (fun _ -> make columns element) [@nontail]

let init_matrix rows columns f =
  if columns < 0 then invalid_arg "Array.init_matrix";
  tabulate rows (fun row -> tabulate columns (fun column -> f row column) [@nontail]) [@nontail]

let copy array = unsafe_sub array 0 (length array)

let sub array start count =
  Internal.check_range "Array.sub" start count (length array);
  unsafe_sub array start count

let fill array start count element =
  Internal.check_range "Array.fill" start count (length array);
  unsafe_fill array start count element

let blit source start target target_start count =
  Internal.check_range "Array.blit" start count (length source);
  Internal.check_range "Array.blit" target_start count (length target);
  unsafe_blit source start target target_start count

(* Iteration *)

let iter f array =
  for index = 0 to length array - 1 do
    f (unsafe_get array index)
  done

let iteri f array =
  for index = 0 to length array - 1 do
    f index (unsafe_get array index)
  done

let map f array = tabulate (length array) (fun index -> f (unsafe_get array index)) [@nontail]
let mapi f array = tabulate (length array) (fun i -> f i (unsafe_get array i)) [@nontail]
let mapi_inplace f array = iteri (fun i old -> unsafe_set array i (f i old)) array [@nontail]
let map_inplace f array = iteri (fun i old -> unsafe_set array i (f old)) array [@nontail]

let fold_left f first array =
  let acc = ref first in
  for index = 0 to length array - 1 do
    acc := f !acc (unsafe_get array index)
  done;
  !acc

let fold_right f array last =
  let acc = ref last in
  for index = length array - 1 downto 0 do
    acc := f (unsafe_get array index) !acc
  done;
  !acc

let fold_left_map f first array =
  let acc = ref first in
  let step element =
    let next, image = f !acc element in
    acc := next;
    image
  in
  let images = map step array in
  (!acc, images)

let[@inline] common_length message a b =
  if length a = length b then length a else invalid_arg message

let iter2 f a b =
  for index = 0 to common_length "Array.iter2: arrays must have the same length" a b - 1 do
    f (unsafe_get a index) (unsafe_get b index)
  done

let[@inline] map_pairs message f a b =
  tabulate (common_length message a b) (fun i -> f (unsafe_get a i) (unsafe_get b i)) [@nontail]

let map2 f a b = map_pairs "Array.map2: arrays must have the same length" f a b
let combine a b = map_pairs "Array.combine" (fun x y -> (x, y)) a b
let split pairs = (map fst pairs, map snd pairs)

(* Searching *)

let[@inline] some_index count test =
  let index = ref 0 in
  while !index < count && not (test !index) do
    incr index
  done;
  !index < count

let exists test array = some_index (length array) (fun i -> test (unsafe_get array i)) [@nontail]
let for_all test array = not (exists (fun element -> not (test element)) array)
let mem wanted array = exists (fun element -> compare element wanted = 0) array [@nontail]
let memq wanted array = exists (fun element -> element == wanted) array [@nontail]

let[@inline] some_pair caller test a b =
  some_index (common_length caller a b) (fun i -> test (unsafe_get a i) (unsafe_get b i)) [@nontail]

let exists2 test a b = some_pair "Array.exists2" test a b
let for_all2 test a b = not (some_pair "Array.for_all2" (fun x y -> not (test x y)) a b)

let rec find_from index f array =
  if index = length array then None
  else
    match f index (unsafe_get array index) with
    | None -> find_from (index + 1) f array
    | found -> found

let find_mapi f array = find_from 0 f array
let find_map f array = find_from 0 (fun _ element -> f element) array [@nontail]
let find_opt test array = find_from 0 (fun _ x -> if test x then Some x else None) array [@nontail]

let find_index test array =
  find_from 0 (fun i x -> if test x then Some i else None) array [@nontail]

(* Lists and sequences *)

let to_list array = fold_right (fun element rest -> element :: rest) array []

let rec store_list array index = function
  | [] -> array
  | head :: rest ->
      unsafe_set array index head;
      store_list array (index + 1) rest

let of_list = function
  | [] -> [||]
  | head :: rest as list -> store_list (make (List.length list) head) 1 rest

let to_seqi array = Seq.init (length array) (fun index -> (index, unsafe_get array index))
let to_seq array = Seq.init (length array) (fun index -> unsafe_get array index)
let of_seq items = of_list (List.of_seq items)

(* Reordering *)

let shuffle ~rand array =
  for last = length array - 1 downto 1 do
    let chosen = rand (last + 1) in
    if chosen < 0 || chosen > last then
      invalid_arg
        ("Array.shuffle: 'rand " ^ string_of_int (last + 1) ^ "' returned " ^ string_of_int chosen
       ^ ", out of expected range [0; " ^ string_of_int last ^ "]");
    let displaced = unsafe_get array last in
    unsafe_set array last (unsafe_get array chosen);
    unsafe_set array chosen displaced
  done

(* [sort] is a bottom-up heap sort on a ternary heap. The method decides the order that equal
   elements end in, which programs can observe. *)

(* The parent must have a child below [size]. *)
let[@inline] largest_child order heap size parent =
  let first = (3 * parent) + 1 in
  let largest = ref first in
  for child = first + 1 to min (first + 2) (size - 1) do
    if order (unsafe_get heap !largest) (unsafe_get heap child) < 0 then largest := child
  done;
  !largest

let rec sift_down order heap size hole element =
  let child = if (3 * hole) + 1 < size then largest_child order heap size hole else hole in
  if child <> hole && order (unsafe_get heap child) element > 0 then begin
    unsafe_set heap hole (unsafe_get heap child);
    sift_down order heap size child element
  end
  else unsafe_set heap hole element

let rec sink_hole order heap size hole =
  if (3 * hole) + 1 >= size then hole
  else begin
    let child = largest_child order heap size hole in
    unsafe_set heap hole (unsafe_get heap child);
    sink_hole order heap size child
  end

let rec sift_up order heap hole element =
  let parent = (hole - 1) / 3 in
  if hole > 0 && order (unsafe_get heap parent) element < 0 then begin
    unsafe_set heap hole (unsafe_get heap parent);
    sift_up order heap parent element
  end
  else unsafe_set heap hole element

let sort order heap =
  let size = length heap in
  for parent = ((size + 1) / 3) - 1 downto 0 do
    sift_down order heap size parent (unsafe_get heap parent)
  done;
  for last = size - 1 downto 1 do
    let element = unsafe_get heap last in
    unsafe_set heap last (unsafe_get heap 0);
    sift_up order heap (sink_hole order heap last 0) element
  done

(* [stable_sort] is a merge sort between the array and a copy, which swap roles at each level. *)

let longest_insertion_sort = 6

let insertion_sort order array start stop =
  for next = start + 1 to stop - 1 do
    let element = unsafe_get array next and hole = ref next in
    while !hole > start && order (unsafe_get array (!hole - 1)) element > 0 do
      unsafe_set array !hole (unsafe_get array (!hole - 1));
      decr hole
    done;
    unsafe_set array !hole element
  done

let merge_halves order source target start middle stop =
  let left = ref start and right = ref middle in
  for index = start to stop - 1 do
    let from_left =
      !right = stop
      || (!left < middle && order (unsafe_get source !left) (unsafe_get source !right) <= 0)
    in
    unsafe_set target index (unsafe_get source (if from_left then !left else !right));
    if from_left then incr left else incr right
  done

(* On entry both arrays hold the same elements in the range. *)
let rec merge_sort order target spare start stop =
  if stop - start <= longest_insertion_sort then insertion_sort order target start stop
  else begin
    let middle = (start + stop) / 2 in
    merge_sort order spare target start middle;
    merge_sort order spare target middle stop;
    merge_halves order spare target start middle stop
  end

let stable_sort order array = merge_sort order array (copy array) 0 (length array)
let fast_sort = stable_sort
