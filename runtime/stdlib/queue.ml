type 'a chain = End | Cell of { element : 'a; mutable next : 'a chain }
type !'a t = { mutable size : int; mutable front : 'a chain; mutable back : 'a chain }

exception Empty

let create () = { size = 0; front = End; back = End }
let length queue = queue.size
let is_empty queue = queue.size = 0

let clear queue =
  queue.size <- 0;
  queue.front <- End;
  queue.back <- End

let[@inline] attach queue count first last =
  (match queue.back with End -> queue.front <- first | Cell cell -> cell.next <- first);
  queue.back <- last;
  queue.size <- queue.size + count

let add element queue =
  let cell = Cell { element; next = End } in
  attach queue 1 cell cell

let transfer source target =
  if source.size > 0 then begin
    attach target source.size source.front source.back;
    clear source
  end

let peek queue = match queue.front with Cell cell -> cell.element | End -> raise Empty
let peek_opt queue = match queue.front with Cell cell -> Some cell.element | End -> None

(* A taken cell is unlinked. If it were old, it would drag every later cell into the old space. *)
let take queue =
  match queue.front with
  | End -> raise Empty
  | Cell ({ element; next } as cell) ->
      cell.next <- End;
      queue.size <- queue.size - 1;
      queue.front <- next;
      if next == End then queue.back <- End;
      element

let take_opt queue = if is_empty queue then None else Some (take queue)
let drop queue = ignore (take queue)
let push = add
let pop = take
let top = peek

let rec fold_chain f acc = function
  | End -> acc
  | Cell { element; next } -> fold_chain f (f acc element) next

let fold f acc queue = fold_chain f acc queue.front
let iter f queue = fold (fun () element -> f element) () queue [@nontail]

let rec seq_from chain () =
  match chain with End -> Seq.Nil | Cell { element; next } -> Seq.Cons (element, seq_from next)

let to_seq queue = seq_from queue.front
let add_seq queue items = Seq.iter (fun element -> add element queue) items

let of_seq items =
  let queue = create () in
  add_seq queue items;
  queue

let copy queue = of_seq (to_seq queue)
