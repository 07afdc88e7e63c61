(* What Weak and Ephemeron share: the runtime's ephemerons, and hash tables of them. *)

(* Slot 0 holds the data and the others hold keys, whatever their types. *)
type t

external create : int -> t = "oxrt_ephemeron_create"
external key_count : t -> int = "oxrt_ephemeron_key_count" [@@noalloc]
external set : t -> int -> 'a -> unit = "oxrt_ephemeron_set" [@@noalloc]
external unset : t -> int -> unit = "oxrt_ephemeron_unset" [@@noalloc]
external is_set : t -> int -> bool = "oxrt_ephemeron_is_set" [@@noalloc]
external get : t -> int -> 'a option = "oxrt_ephemeron_get"
external get_copy : t -> int -> 'a option = "oxrt_ephemeron_get_copy"
external blit : t -> int -> t -> int -> int -> unit = "oxrt_ephemeron_blit" [@@noalloc]

let key_slot index = index + 1
let data ephemeron = get ephemeron 0

(* The collector empties the data when any key dies. *)
let is_alive ephemeron = is_set ephemeron 0

let make (keys : Obj.t list) content =
  let ephemeron = create (List.length keys) in
  List.iteri (fun index key -> set ephemeron (key_slot index) key) keys;
  set ephemeron 0 content;
  ephemeron

let keys ephemeron : Obj.t list option =
  let rec gather index later =
    if index < 0 then Some later
    else Option.bind (get ephemeron (key_slot index)) (fun key -> gather (index - 1) (key :: later))
  in
  gather (key_count ephemeron - 1) []

let has_keys ephemeron wanted =
  match keys ephemeron with Some held -> List.equal ( == ) held wanted | None -> false

let rec remove_first matches = function
  | [] -> []
  | first :: rest -> if matches first then rest else first :: remove_first matches rest

(* How a table's key becomes an ephemeron's keys, and back. *)
module type Key = sig
  include Hashtbl.SeededHashedType

  val split : t -> Obj.t list
  val join : Obj.t list -> t
end

module One_key (H : Hashtbl.SeededHashedType) : Key with type t = H.t = struct
  include H

  let split key = [ Obj.repr key ]
  let join parts = Obj.obj (List.hd parts)
end

module Unseeded (H : Hashtbl.HashedType) : Hashtbl.SeededHashedType with type t = H.t = struct
  include H

  let seeded_hash (_ : int) key = hash key
end

module Table (K : Key) = struct
  type ephemeron = t
  type key = K.t

  (* Entries are grouped by their whole hash, the newest first. [size] counts dead ones too. *)
  type !'a t = {
    groups : (int, ephemeron list) Hashtbl.t;
    mutable size : int;
    mutable cleaning_size : int;
  }

  let least_cleaning_size = 64

  let create ?random capacity =
    { groups = Hashtbl.create ?random capacity; size = 0; cleaning_size = least_cleaning_size }

  let empty_with emptying table =
    emptying table.groups;
    table.size <- 0;
    table.cleaning_size <- least_cleaning_size

  let clear table = empty_with Hashtbl.clear table
  let reset table = empty_with Hashtbl.reset table
  let copy table = { table with groups = Hashtbl.copy table.groups }
  let length table = table.size
  let group table hash = Option.value (Hashtbl.find_opt table.groups hash) ~default:[]
  let hash key = K.seeded_hash 0 key
  let key_of entry = Option.map K.join (keys entry)
  let is_for key entry = match key_of entry with Some held -> K.equal held key | None -> false
  let entries table key = List.filter (is_for key) (group table (hash key))
  let all_entries table = Hashtbl.fold (fun _ -> List.rev_append) table.groups []

  let clean table =
    table.size <- 0;
    Hashtbl.filter_map_inplace
      (fun _ entries ->
        let alive = List.filter is_alive entries in
        table.size <- table.size + List.length alive;
        if List.is_empty alive then None else Some alive)
      table.groups;
    table.cleaning_size <- Int.max least_cleaning_size (2 * table.size)

  let change_group table key change =
    let hash = hash key in
    let before = group table hash in
    let after = change before in
    table.size <- table.size + List.length after - List.length before;
    if List.is_empty after then Hashtbl.remove table.groups hash
    else Hashtbl.replace table.groups hash after

  let add (table : 'a t) key (content : 'a) =
    if table.size >= table.cleaning_size then clean table;
    change_group table key (List.cons (make (K.split key) content))

  let remove table key = change_group table key (remove_first (is_for key))

  let replace table key content =
    remove table key;
    add table key content

  let find_all (table : 'a t) key : 'a list = List.filter_map data (entries table key)
  let find_opt (table : 'a t) key : 'a option = List.find_map data (entries table key)
  let find table key = match find_opt table key with Some found -> found | None -> raise Not_found
  let mem table key = List.exists (is_for key) (group table (hash key))
  let add_seq table = Seq.iter (fun (key, content) -> add table key content)
  let replace_seq table = Seq.iter (fun (key, content) -> replace table key content)

  let of_seq bindings =
    let table = create 16 in
    replace_seq table bindings;
    table

  let stats table = { (Hashtbl.stats table.groups) with num_bindings = table.size }

  let stats_alive table =
    let cleaned = copy table in
    clean cleaned;
    stats cleaned
end
