(* Chained buckets, newest binding first. A cell remembers its key's hash, so a lookup compares
   almost only the key that it finds, and growing hashes nothing again. *)

type ('k, 'v) chain =
  | End
  | Cell of { hash : int; mutable key : 'k; mutable data : 'v; mutable next : ('k, 'v) chain }

type (!'k, !'v) t = {
  mutable size : int;
  mutable buckets : ('k, 'v) chain array; (* Their number is a power of two. *)
  mutable visited : bool; (* An iteration may be under way, so growing must spare the cells. *)
  seed : int;
  initial_width : int;
}

include Internal_hashtbl_intf

external seeded_hash_param : int -> int -> int -> 'a -> int = "caml_hash" [@@noalloc]
external randomize : unit -> unit = "oxrt_hash_randomize" [@@noalloc]
external is_randomized : unit -> bool = "oxrt_hash_is_randomized" [@@noalloc]
external random_seed : unit -> int = "oxrt_hash_random_seed" [@@noalloc]

let hash = Internal.hash
let seeded_hash = Internal.seeded_hash
let hash_param meaningful total data = seeded_hash_param meaningful total 0 data

(* What does not depend on how keys are hashed and compared. *)
module Table = struct
  let rec width_for wanted width =
    if width >= wanted || 2 * width > Internal.max_array_length then width
    else width_for wanted (2 * width)

  let create ?(random = is_randomized ()) wanted =
    let width = width_for wanted 16 in
    let seed = if random then random_seed () else 0 in
    { size = 0; buckets = Array.make width End; visited = false; seed; initial_width = width }

  let length table = table.size

  let clear table =
    if table.size > 0 then begin
      table.size <- 0;
      Array.fill table.buckets 0 (Array.length table.buckets) End
    end

  let reset table =
    if Array.length table.buckets = table.initial_width then clear table
    else begin
      table.size <- 0;
      table.buckets <- Array.make table.initial_width End
    end

  let[@inline] slot buckets hash = hash land (Array.length buckets - 1)
  let[@inline] chain_in buckets hash = Array.unsafe_get buckets (slot buckets hash)

  (* Puts [chain] after the cell [last], or at the start of the bucket if there is none. *)
  let[@inline] link buckets index last chain =
    match last with End -> Array.unsafe_set buckets index chain | Cell cell -> cell.next <- chain

  let rec copy_chain buckets index last = function
    | End -> ()
    | Cell { hash; key; data; next } ->
        let twin = Cell { hash; key; data; next = End } in
        link buckets index last twin;
        copy_chain buckets index twin next

  let copy_buckets buckets =
    let copies = Array.make (Array.length buckets) End in
    for index = 0 to Array.length buckets - 1 do
      copy_chain copies index End (Array.unsafe_get buckets index)
    done;
    copies

  let copy table = { table with buckets = copy_buckets table.buckets; visited = false }

  (* Deals a chain into the buckets [index] and [index + bit], keeping its order. *)
  let rec split_chain buckets index bit low high = function
    | End ->
        link buckets index low End;
        link buckets (index + bit) high End
    | Cell { hash; next; _ } as cell ->
        if hash land bit = 0 then begin
          link buckets index low cell;
          split_chain buckets index bit cell high next
        end
        else begin
          link buckets (index + bit) high cell;
          split_chain buckets index bit low cell next
        end

  let[@inline never] grow table =
    let old = if table.visited then copy_buckets table.buckets else table.buckets in
    let width = Array.length old in
    let buckets = Array.make (2 * width) End in
    for index = 0 to width - 1 do
      split_chain buckets index width End End (Array.unsafe_get old index)
    done;
    table.buckets <- buckets

  let insert table hash key data =
    let buckets = table.buckets in
    let index = slot buckets hash in
    let next = Array.unsafe_get buckets index in
    Array.unsafe_set buckets index (Cell { hash; key; data; next });
    table.size <- table.size + 1;
    if table.size > 2 * Array.length buckets then grow table

  let rec fold_chain f acc = function
    | End -> acc
    | Cell { key; data; next; _ } -> fold_chain f (f key data acc) next

  let fold f table first =
    let was_visited = table.visited and buckets = table.buckets and acc = ref first in
    table.visited <- true;
    for index = 0 to Array.length buckets - 1 do
      acc := fold_chain f !acc (Array.unsafe_get buckets index)
    done;
    table.visited <- was_visited;
    !acc

  let iter f table = fold (fun key data () -> f key data) table () [@nontail]

  let rec filter_chain f table buckets index last = function
    | End -> ()
    | Cell ({ key; data; next; _ } as fields) as cell -> (
        match f key data with
        | Some data ->
            fields.data <- data;
            filter_chain f table buckets index cell next
        | None ->
            table.size <- table.size - 1;
            link buckets index last next;
            filter_chain f table buckets index last next)

  let filter_map_inplace f table =
    let buckets = table.buckets in
    for index = 0 to Array.length buckets - 1 do
      filter_chain f table buckets index End (Array.unsafe_get buckets index)
    done

  let stats table =
    let lengths = Array.map (fun chain -> fold_chain (fun _ _ n -> n + 1) 0 chain) table.buckets in
    let max_bucket_length = Array.fold_left max 0 lengths in
    let bucket_histogram = Array.make (max_bucket_length + 1) 0 in
    Array.iter (fun n -> bucket_histogram.(n) <- bucket_histogram.(n) + 1) lengths;
    let num_buckets = Array.length lengths in
    { num_bindings = table.size; num_buckets; max_bucket_length; bucket_histogram }

  let rec seq_from buckets index chain () =
    match chain with
    | Cell { key; data; next; _ } -> Seq.Cons ((key, data), seq_from buckets index next)
    | End when index = Array.length buckets -> Seq.Nil
    | End -> seq_from buckets (index + 1) buckets.(index) ()

  let to_seq table = seq_from table.buckets 0 End
  let to_seq_keys table = Seq.map fst (to_seq table)
  let to_seq_values table = Seq.map snd (to_seq table)
end

include Table

(* Operations on one key, given its hash and the test for equal keys. *)
module Keyed = struct
  let rec search same hash wanted = function
    | Cell cell when not (cell.hash = hash && same wanted cell.key) ->
        search same hash wanted cell.next
    | chain -> chain

  let[@inline] lookup same hash table key = search same hash key (chain_in table.buckets hash)
  let[@inline] data = function Cell cell -> cell.data | End -> raise Not_found
  let[@inline] data_opt = function Cell cell -> Some cell.data | End -> None
  let[@inline] is_found = function Cell _ -> true | End -> false

  let rec all_data same hash key reversed = function
    | Cell cell -> all_data same hash key (cell.data :: reversed) (search same hash key cell.next)
    | End -> List.rev reversed

  let find_all same hash table key = all_data same hash key [] (lookup same hash table key)

  let[@inline] replace same hash table key data =
    match lookup same hash table key with
    | End -> insert table hash key data
    | Cell cell ->
        cell.key <- key;
        cell.data <- data

  let rec unlink same hash table buckets key last = function
    | End -> ()
    | Cell cell when cell.hash = hash && same cell.key key ->
        table.size <- table.size - 1;
        link buckets (slot buckets hash) last cell.next
    | Cell { next; _ } as cell -> unlink same hash table buckets key cell next

  let[@inline] remove same hash table key =
    let buckets = table.buckets in
    unlink same hash table buckets key End (chain_in buckets hash)
end

let[@inline] same_key a b = compare a b = 0
let[@inline] hash_in table key = seeded_hash table.seed key
let[@inline] lookup table key = Keyed.lookup same_key (hash_in table key) table key
let find table key = Keyed.data (lookup table key)
let find_opt table key = Keyed.data_opt (lookup table key)
let mem table key = Keyed.is_found (lookup table key)
let find_all table key = Keyed.find_all same_key (hash_in table key) table key
let add table key data = insert table (hash_in table key) key data
let replace table key data = Keyed.replace same_key (hash_in table key) table key data
let remove table key = Keyed.remove same_key (hash_in table key) table key

let store_all store table bindings =
  Seq.iter (fun (key, data) -> store table key data) bindings;
  table

let add_seq table bindings = ignore (store_all add table bindings)
let replace_seq table bindings = ignore (store_all replace table bindings)
let of_seq bindings = store_all replace (create 16) bindings

let rebuild ?(random = is_randomized ()) table =
  let seed = if random then random_seed () else table.seed in
  let buckets = Array.make (Array.length table.buckets) End in
  let rebuilt = { table with size = 0; buckets; visited = false; seed } in
  let oldest_first = fold (fun key data later -> (key, data) :: later) table [] in
  store_all add rebuilt (List.to_seq oldest_first)

module MakeSeeded (Key : SeededHashedType) = struct
  include Table

  type key = Key.t
  type nonrec 'a t = (key, 'a) t

  let[@inline] hash_in table key = Key.seeded_hash table.seed key
  let[@inline] lookup table key = Keyed.lookup Key.equal (hash_in table key) table key
  let find table key = Keyed.data (lookup table key)
  let find_opt table key = Keyed.data_opt (lookup table key)
  let mem table key = Keyed.is_found (lookup table key)
  let find_all table key = Keyed.find_all Key.equal (hash_in table key) table key
  let add table key data = insert table (hash_in table key) key data
  let replace table key data = Keyed.replace Key.equal (hash_in table key) table key data
  let remove table key = Keyed.remove Key.equal (hash_in table key) table key
  let add_seq table bindings = ignore (store_all add table bindings)
  let replace_seq table bindings = ignore (store_all replace table bindings)
  let of_seq bindings = store_all replace (create 16) bindings
end

module Make (Key : HashedType) = struct
  include MakeSeeded (struct
    include Key

    let seeded_hash _ key = hash key
  end)

  let create wanted = create ~random:false wanted
  let of_seq bindings = store_all replace (create 16) bindings
end
