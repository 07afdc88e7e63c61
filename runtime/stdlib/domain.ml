external start : (unit -> unit) -> unit = "oxrt_thread_spawn_domain"
external cpu_relax : unit -> unit = "oxrt_domain_relax"
external self_index : unit -> int = "oxrt_domain_index" [@@noalloc]
external recommended_domain_count : unit -> int = "oxrt_domain_recommended_count" [@@noalloc]

let is_main_domain () = self_index () = 0

let rec push cell item =
  let items = Atomic.get cell in
  if not (Atomic.compare_and_set cell items (item :: items)) then push cell item

module DLS = struct
  type 'a key = { index : int; initial : unit -> 'a }

  (* A thread's slots, by key. Each holds its value in an option, whatever the key's type. *)
  external current_slots : unit -> 'a option array option = "oxrt_domain_get_state" [@@noalloc]
  external set_slots : 'a option array option -> unit = "oxrt_domain_set_state" [@@noalloc]

  let key_count = Atomic.make 0

  (* Each runs in the parent of a new domain, and gives what the child must run first. *)
  let splitters : (unit -> unit -> unit) list Atomic.t = Atomic.make []

  let set key content =
    let slots = match current_slots () with Some slots -> slots | None -> [||] in
    if key.index < Array.length slots then slots.(key.index) <- Some content
    else begin
      let longer = Array.append slots (Array.make (key.index + 1) None) in
      longer.(key.index) <- Some content;
      set_slots (Some longer)
    end

  let initialise key =
    let content = key.initial () in
    set key content;
    content

  let get (key : 'a key) : 'a =
    match current_slots () with
    | Some slots when key.index < Array.length slots -> (
      match slots.(key.index) with Some content -> content | None -> initialise key)
    | Some _ | None -> initialise key

  let new_key ?split_from_parent initial =
    let key = { index = Atomic.fetch_and_add key_count 1; initial } in
    (match split_from_parent with
     | None -> ()
     | Some split ->
       push splitters (fun () ->
         let inherited = split (get key) in
         fun () -> set key inherited));
    key
end

type id = int

type 'a t = {
  id : id;
  mutex : Mutex.t;
  ended : Condition.t;
  mutable outcome : ('a, exn) result option;
}

let last_id = Atomic.make 0
let fresh_id () = Atomic.fetch_and_add last_id 1 + 1
let own_id = DLS.new_key (fun () -> if is_main_domain () then 0 else fresh_id ())
let self () = DLS.get own_id
let get_id domain = domain.id

(* Actions for the end of this domain, the latest first. *)
let exit_actions : (unit -> unit) list DLS.key = DLS.new_key (fun () -> [])

let rec run_exit_actions () =
  match DLS.get exit_actions with
  | [] -> ()
  | action :: earlier ->
    DLS.set exit_actions earlier;
    action ();
    run_exit_actions ()

let at_exit action =
  match DLS.get exit_actions with
  | [] when is_main_domain () ->
    Stdlib.at_exit run_exit_actions;
    DLS.set exit_actions [ action ]
  | earlier -> DLS.set exit_actions (action :: earlier)

let has_spawned = Atomic.make false
let first_spawn_actions : (unit -> unit) list Atomic.t = Atomic.make []

let before_first_spawn action =
  if Atomic.get has_spawned then invalid_arg "first domain already spawned";
  push first_spawn_actions action

let attempt action = match action () with result -> Ok result | exception failure -> Error failure

let run domain inheritance body =
  DLS.set own_id domain.id;
  List.iter (fun receive -> receive ()) inheritance;
  let outcome =
    let of_body = attempt body in
    match (of_body, attempt run_exit_actions) with
    | Ok _, Error failure -> Error failure
    | _ -> of_body
  in
  Mutex.protect domain.mutex (fun () ->
    domain.outcome <- Some outcome;
    Condition.broadcast domain.ended)

let spawn body =
  if not (Atomic.exchange has_spawned true) then
    List.iter (fun action -> action ()) (List.rev (Atomic.get first_spawn_actions));
  let inheritance = List.map (fun split -> split ()) (Atomic.get DLS.splitters) in
  let domain =
    { id = fresh_id (); mutex = Mutex.create (); ended = Condition.create (); outcome = None }
  in
  start (fun () -> run domain inheritance body);
  domain

let join domain =
  let rec await () =
    match domain.outcome with
    | Some (Ok result) -> result
    | Some (Error failure) -> raise failure
    | None ->
      Condition.wait domain.ended domain.mutex;
      await ()
  in
  Mutex.protect domain.mutex await
