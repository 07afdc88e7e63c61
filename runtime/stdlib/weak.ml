module Raw = Internal_ephemeron

type !'a t = Weak of Raw.t [@@unboxed]

let create length =
  if length < 0 || length >= Sys.max_array_length then invalid_arg "Weak.create";
  Weak (Raw.create length)

let length (Weak keys) = Raw.key_count keys

(* The slot of the first of [count] elements. *)
let slot caller weak index count =
  if index < 0 || count < 0 || index > length weak - count then invalid_arg caller;
  Raw.key_slot index

let store (Weak keys : 'a t) slot (element : 'a option) =
  match element with Some element -> Raw.set keys slot element | None -> Raw.unset keys slot

let set weak index element = store weak (slot "Weak.set" weak index 1) element
let get (Weak keys as weak : 'a t) index : 'a option = Raw.get keys (slot "Weak.get" weak index 1)
let check (Weak keys as weak) index = Raw.is_set keys (slot "Weak.check" weak index 1)

let get_copy (Weak keys as weak : 'a t) index : 'a option =
  Raw.get_copy keys (slot "Weak.get_copy" weak index 1)

let fill weak index count element =
  let first = slot "Weak.fill" weak index count in
  for slot = first to first + count - 1 do
    store weak slot element
  done

let blit (Weak source_keys as source : 'a t) from (Weak target_keys as target : 'a t) into count =
  let first weak index = slot "Weak.blit" weak index count in
  Raw.blit source_keys (first source from) target_keys (first target into) count

module type S = Internal_weak_intf.Set

module Make (H : Hashtbl.HashedType) = struct
  module Table = Raw.Table (Raw.One_key (Raw.Unseeded (H)))

  type data = H.t
  type t = unit Table.t

  let create capacity = Table.create capacity
  let clear = Table.clear
  let add set element = Table.add set element ()
  let remove = Table.remove
  let mem = Table.mem
  let find_all set element = List.filter_map Table.key_of (Table.entries set element)
  let find_opt set element = List.find_map Table.key_of (Table.entries set element)

  let find set element =
    match find_opt set element with Some found -> found | None -> raise Not_found

  let merge set element =
    match find_opt set element with
    | Some found -> found
    | None ->
      add set element;
      element

  let elements set = List.filter_map Table.key_of (Table.all_entries set)
  let iter action set = List.iter action (elements set)
  let fold step set initial = List.fold_left (Fun.flip step) initial (elements set)
  let count set = List.length (elements set)

  (* Buckets, live entries, all entries, and the shortest, median and longest bucket. *)
  let stats set =
    let { Hashtbl.num_buckets; max_bucket_length; bucket_histogram; _ } = Table.stats set in
    let rec length_at rank length =
      if rank < bucket_histogram.(length) then length
      else length_at (rank - bucket_histogram.(length)) (length + 1)
    in
    let shortest = length_at 0 0 and median = length_at (num_buckets / 2) 0 in
    (num_buckets, count set, Table.length set, shortest, median, max_bucket_length)
end
