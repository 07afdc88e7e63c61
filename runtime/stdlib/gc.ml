include Internal_gc_intf

(* The runtime's gc/control.c and gc/collect.h list these constructors in the same order. *)
type figure =
  | Minor_words
  | Promoted_words
  | Major_words
  | Minor_collections
  | Major_collections
  | Heap_words
  | Live_words
  | Nursery_words
  | Nursery_free_words
  | Space_overhead
  | Stack_words

type setting = Set_nursery_words | Set_space_overhead | Set_stack_words
type collection = As_needed | Major | Major_and_shrink
type collector = collection -> unit

external read : figure -> int = "oxrt_gc_figure"
external change : setting -> int -> unit = "oxrt_gc_set"
external collector : unit -> collector = "oxrt_gc_collector" [@@noalloc]
external register : ('a -> unit) -> 'b -> takes_block:bool -> unit = "oxrt_finalise_register"
external finalise_release : unit -> unit = "oxrt_finalise_release" [@@noalloc]

let collect kind = collector () kind
let forced_count = Atomic.make 0
let compaction_count = Atomic.make 0
let minor () = collect As_needed

let major () =
  Atomic.incr forced_count;
  collect Major

let full_major = major

let major_slice _ =
  minor ();
  0

let compact () =
  Atomic.incr forced_count;
  Atomic.incr compaction_count;
  collect Major_and_shrink

let read_float figure = float_of_int (read figure)
let minor_words () = read_float Minor_words
let counters () = (minor_words (), read_float Promoted_words, read_float Major_words)
let get_minor_free () = read Nursery_free_words

let allocated_bytes () =
  let words = read Minor_words + read Major_words - read Promoted_words in
  float_of_int (words * 8)

let quick_stat () =
  let minor_words, promoted_words, major_words = counters () in
  let heap_words = read Heap_words and live_words = read Live_words in
  { minor_words;
    promoted_words;
    major_words;
    minor_collections = read Minor_collections;
    major_collections = read Major_collections;
    heap_words;
    heap_chunks = 0;
    live_words;
    live_blocks = 0;
    free_words = heap_words - live_words;
    free_blocks = 0;
    largest_free = 0;
    fragments = 0;
    compactions = Atomic.get compaction_count;
    top_heap_words = heap_words;
    stack_size = 0;
    forced_major_collections = Atomic.get forced_count }

let stat () =
  major ();
  quick_stat ()

let print_stat channel =
  let figures = stat () in
  List.iter
    (fun (name, number) -> output_string channel (name ^ ": " ^ string_of_int number ^ "\n"))
    [ ("minor_collections", figures.minor_collections);
      ("major_collections", figures.major_collections);
      ("compactions", figures.compactions);
      ("forced_major_collections", figures.forced_major_collections);
      ("minor_words", int_of_float figures.minor_words);
      ("promoted_words", int_of_float figures.promoted_words);
      ("major_words", int_of_float figures.major_words);
      ("top_heap_words", figures.top_heap_words);
      ("heap_words", figures.heap_words);
      ("live_words", figures.live_words);
      ("free_words", figures.free_words) ]

let get () =
  { minor_heap_size = read Nursery_words;
    major_heap_increment = 0;
    space_overhead = read Space_overhead;
    verbose = 0;
    max_overhead = 0;
    stack_limit = read Stack_words;
    allocation_policy = 0;
    window_size = 0;
    custom_major_ratio = 0;
    custom_minor_ratio = 0;
    custom_minor_max_size = 0 }

(* The nursery goes on sizing itself unless the program asks for a size that it does not have. *)
let set control =
  change Set_space_overhead control.space_overhead;
  change Set_stack_words control.stack_limit;
  if control.minor_heap_size <> read Nursery_words then begin
    change Set_nursery_words control.minor_heap_size;
    minor ()
  end

let finalise action block = register action block ~takes_block:true
let finalise_last (action : unit -> unit) block = register action block ~takes_block:false

let eventlog_pause () = ()
let eventlog_resume () = ()

type alarm = bool Atomic.t

(* Each major collection frees a block that nothing points at, whose finaliser makes the next. *)
let create_alarm action =
  let is_set = Atomic.make true in
  let rec arm () = finalise_last ring (Sys.opaque_identity (ref ()))
  and ring () =
    if Atomic.get is_set then begin
      arm ();
      action ()
    end
  in
  arm ();
  is_set

let delete_alarm is_set = Atomic.set is_set false
