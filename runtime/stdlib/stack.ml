type !'a t = { mutable elements : 'a list; mutable size : int }

exception Empty

let create () = { elements = []; size = 0 }
let copy stack = { stack with size = stack.size }
let length stack = stack.size
let is_empty stack = stack.size = 0

let clear stack =
  stack.elements <- [];
  stack.size <- 0

let push element stack =
  stack.elements <- element :: stack.elements;
  stack.size <- stack.size + 1

let pop stack =
  match stack.elements with
  | [] -> raise Empty
  | element :: below ->
      stack.elements <- below;
      stack.size <- stack.size - 1;
      element

let pop_opt stack = if is_empty stack then None else Some (pop stack)
let drop stack = ignore (pop stack)
let top stack = match stack.elements with element :: _ -> element | [] -> raise Empty
let top_opt stack = if is_empty stack then None else Some (top stack)
let iter f stack = List.iter f stack.elements
let fold f acc stack = List.fold_left f acc stack.elements
let to_seq stack = List.to_seq stack.elements
let add_seq stack items = Seq.iter (fun element -> push element stack) items

let of_seq items =
  let elements = Seq.fold_left (fun below element -> element :: below) [] items in
  { elements; size = List.length elements }
