(* Elements are stored untyped, so that floats stay boxed and unused slots can hold [Vacant]. A read
   checks for that, so threads that race on an array get an exception, never a false value. *)

type !'a t = { mutable size : int; mutable slots : Obj.t array }

exception Vacant

let[@inline] vacant () = Obj.repr Vacant

(* An array that is seen to receive a float would be taken for a flat one. *)
let[@inline] slot_of element = Sys.opaque_identity (Obj.repr element)

let[@inline never] fail caller problem = invalid_arg ("Dynarray." ^ caller ^ ": " ^ problem)

let[@inline never] out_of_bounds caller index size =
  let range = if size = 0 then "empty dynarray" else "0.." ^ string_of_int (size - 1) in
  fail caller ("index " ^ string_of_int index ^ " out of bounds (" ^ range ^ ")")

let[@inline never] changed caller before after =
  fail caller
    ("a length change from " ^ string_of_int before ^ " to " ^ string_of_int after
   ^ " occurred during iteration")

let check_count caller what count =
  if count < 0 then fail caller ("negative " ^ what ^ " " ^ string_of_int count ^ " requested")

let[@inline] check_unchanged caller array size =
  if array.size <> size then changed caller size array.size

(* Elements *)

let length array = array.size
let is_empty array = array.size = 0
let capacity array = Array.length array.slots

let[@inline] read caller (array : 'a t) index : 'a =
  let slot = array.slots.(index) in
  if slot == vacant () then out_of_bounds caller index array.size else Obj.obj slot

let get array index = read "get" array index

let set (array : 'a t) index (element : 'a) =
  if index < 0 || index >= array.size then out_of_bounds "set" index array.size
  else array.slots.(index) <- slot_of element

let get_last array =
  if is_empty array then fail "get_last" "empty array" else get array (array.size - 1)

let find_last array = if is_empty array then None else Some (get_last array)

(* Capacity *)

let truncate array size =
  check_count "truncate" "length" size;
  let removed = array.size - size in
  if removed > 0 then begin
    array.size <- size;
    Array.fill array.slots size removed (vacant ())
  end

let set_capacity array wanted =
  check_count "set_capacity" "capacity" wanted;
  if wanted <> capacity array then begin
    let slots = Array.make wanted (vacant ()) in
    array.size <- min array.size wanted;
    Array.blit array.slots 0 slots 0 array.size;
    array.slots <- slots
  end

let[@inline never] ensure_capacity array wanted =
  check_count "ensure_capacity" "capacity" wanted;
  let now = capacity array in
  if wanted > Internal.max_array_length then
    fail "ensure_capacity"
      ("cannot grow to requested length " ^ string_of_int wanted ^ " (max_array_length is "
     ^ string_of_int Internal.max_array_length ^ ")");
  if wanted > now then
    set_capacity array (max wanted (max 8 (now + if now <= 512 then now else now / 2)))

let ensure_extra_capacity array extra = ensure_capacity array (array.size + extra)
let fit_capacity array = set_capacity array array.size
let reset array = set_capacity array 0
let clear array = truncate array 0

(* Adding and removing *)

let add_last (array : 'a t) (element : 'a) =
  let size = array.size in
  if size >= capacity array then ensure_capacity array (size + 1);
  array.slots.(size) <- slot_of element;
  array.size <- size + 1

let pop_last array =
  if is_empty array then raise Not_found;
  let last = array.size - 1 in
  let element = read "pop_last" array last in
  array.slots.(last) <- vacant ();
  array.size <- last;
  element

let pop_last_opt array = if is_empty array then None else Some (pop_last array)
let remove_last array = if not (is_empty array) then ignore (pop_last array)

let blit ~(src : 'a t) ~src_pos ~(dst : 'a t) ~dst_pos ~len =
  let region what start size =
    Printf.ksprintf (fail "blit") "invalid %s region (%d..%d) in %s dynarray of length %d" what
      start
      (start + len) what size
  in
  if len < 0 then fail "blit" ("invalid blit length (" ^ string_of_int len ^ ")");
  if src_pos < 0 || src_pos > src.size - len then region "source" src_pos src.size;
  if dst_pos < 0 || dst_pos > dst.size then region "target" dst_pos dst.size;
  ensure_capacity dst (dst_pos + len);
  Array.blit src.slots src_pos dst.slots dst_pos len;
  dst.size <- max dst.size (dst_pos + len)

(* Making *)

let create () = { size = 0; slots = [||] }
let copy array = { size = array.size; slots = Array.sub array.slots 0 array.size }

let[@inline] tabulate caller size (f : int -> 'a) : 'a t =
  check_count caller "length" size;
  let slots = Array.make size (vacant ()) in
  for index = 0 to size - 1 do
    Array.unsafe_set slots index (slot_of (f index))
  done;
  { size; slots }

let init size f = tabulate "init" size f
let make size element = tabulate "make" size (fun _ -> element)
let of_array elements = init (Array.length elements) (Array.get elements)
let of_list list = of_array (Array.of_list list)

(* Iteration. It is an error for the length to change meanwhile. *)

let[@inline] fold_indexed caller f first array =
  let size = array.size and acc = ref first in
  for index = 0 to size - 1 do
    acc := f !acc index (read caller array index)
  done;
  check_unchanged caller array size;
  !acc

let[@inline] iterate caller f array =
  fold_indexed caller (fun () index x -> f index x) () array [@nontail]

let iteri f array = iterate "iteri" f array
let iter f array = iterate "iter" (fun _ x -> f x) array [@nontail]

let fold_left f first array =
  fold_indexed "fold_left" (fun acc _ x -> f acc x) first array [@nontail]

let fold_right f array last =
  let final = array.size - 1 in
  fold_indexed "fold_right" (fun acc index _ -> f (get array (final - index)) acc) last array

let[@inline] map_indexed caller f array =
  let size = array.size in
  let images = tabulate caller size (fun index -> f index (read caller array index)) in
  check_unchanged caller array size;
  images

let mapi f array = map_indexed "mapi" f array
let map f array = map_indexed "map" (fun _ x -> f x) array [@nontail]

let select caller f array =
  let kept = create () in
  iterate caller (fun _ x -> match f x with Some image -> add_last kept image | None -> ()) array;
  kept

let filter_map f array = select "filter_map" f array
let filter keep array = select "filter" (fun x -> if keep x then Some x else None) array [@nontail]

let rec search_from index caller f array size =
  let found = if index < size then f index (read caller array index) else None in
  check_unchanged caller array size;
  match found with
  | None when index < size -> search_from (index + 1) caller f array size
  | _ -> found

let search caller f array = search_from 0 caller f array array.size

let first_index caller test array =
  search caller (fun i x -> if test i x then Some i else None) array [@nontail]

let any caller test array = Option.is_some (first_index caller (fun _ x -> test x) array)
let find_mapi f array = search "find_mapi" f array
let find_map f array = search "find_map" (fun _ x -> f x) array [@nontail]

let find_opt test array =
  search "find_opt" (fun _ x -> if test x then Some x else None) array [@nontail]

let find_index test array = first_index "find_index" (fun _ x -> test x) array [@nontail]
let exists test array = any "exists" test array
let for_all test array = not (any "for_all" (fun x -> not (test x)) array)
let mem wanted array = any "mem" (fun x -> compare x wanted = 0) array [@nontail]
let memq wanted array = any "memq" (fun x -> x == wanted) array [@nontail]

(* Shorter arrays come first. *)
let compare_as caller order a b =
  let size = a.size in
  let differ index x =
    let sign = order x (read caller b index) in
    check_unchanged caller b size;
    if sign = 0 then None else Some sign
  in
  if size <> b.size then size - b.size else Option.value (search caller differ a) ~default:0

let compare order a b = compare_as "compare" order a b
let equal same a b = compare_as "equal" (fun x y -> if same x y then 0 else 1) a b = 0

(* Other collections *)

let append_iter array iter collection = iter (fun element -> add_last array element) collection
let append_list array list = append_iter array List.iter list
let append_seq array items = append_iter array Seq.iter items

let append_array array elements =
  ensure_extra_capacity array (Array.length elements);
  append_iter array Array.iter elements

let append array other =
  ensure_extra_capacity array other.size;
  iterate "append" (fun _ element -> add_last array element) other

let of_seq items =
  let array = create () in
  append_seq array items;
  array

let to_array array = Array.init array.size (fun index -> read "to_array" array index)
let to_list array = fold_right List.cons array []

let rec walk check step array index () =
  check ();
  if index < 0 then Seq.Nil
  else if index < array.size then Seq.Cons (get array index, walk check step array (index + step))
  else if step < 0 then walk check step array (array.size - 1) ()
  else Seq.Nil

let unchanging caller array =
  let size = array.size in
  fun () -> check_unchanged caller array size

let to_seq array = walk (unchanging "to_seq" array) 1 array 0
let to_seq_rev array = walk (unchanging "to_seq_rev" array) (-1) array (array.size - 1)
let to_seq_reentrant array = walk ignore 1 array 0
let to_seq_rev_reentrant array = walk ignore (-1) array (array.size - 1)
