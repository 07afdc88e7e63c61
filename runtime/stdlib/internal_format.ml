(* What Printf, Format and Scanf share. A format is its source text, which prims/format.c parses.
   The type checker has matched the arguments with the directives, so they travel untyped. *)

type stop =
  | End
  | Text (* A conversion was rendered, and there may be more. *)
  | Flush (* %! *)
  | Printer (* %t *)
  | Printer_with_argument (* %a *)
  | Subformat (* %( ... %) *)

(* C advances a cursor, and says what it stopped after. *)
type cursor = {
  source : string;
  mutable position : int;
  mutable arguments : Obj.t list;
  mutable stop : stop;
}

external arity : string -> int = "oxrt_format_arity" [@@noalloc]

(* The text up to the end, or up to a directive that needs OCaml. *)
external render : cursor -> string = "oxrt_format_render"

(* The text of the one directive at the cursor. *)
external render_directive : cursor -> string = "oxrt_format_render_directive"

let[@inline] cursor source arguments = { source; position = 0; arguments; stop = End }

external next_argument : cursor -> Obj.t = "oxrt_format_next_argument" [@@noalloc]

(* Calls the printer of a %t or %a directive. *)
let call_printer cursor (target : Obj.t) : Obj.t =
  let printer = next_argument cursor in
  if cursor.stop = Printer then Obj.obj printer target
  else Obj.obj printer target (next_argument cursor)

(* Runs a format that was passed to %( ... %) on the arguments that follow it. *)
let within_subformat outer run =
  let source : string = Obj.obj (next_argument outer) in
  let inner = cursor source outer.arguments in
  run inner;
  outer.arguments <- inner.arguments

(* A function of [count] more arguments. Taking up to four at once spares most calls a chain of
   partial applications. *)
let[@inline never] rec gather count (finish : Obj.t list -> Obj.t) : Obj.t =
  match count with
  | 0 -> finish []
  | 1 -> Obj.repr (fun a -> finish [ a ])
  | 2 -> Obj.repr (fun a b -> finish [ a; b ])
  | 3 -> Obj.repr (fun a b c -> finish [ a; b; c ])
  | _ ->
      Obj.repr (fun a b c d -> gather (count - 4) (fun rest -> finish (a :: b :: c :: d :: rest)))

(* Takes the arguments that the format asks for, and only then does anything. *)
let[@inline] apply format finish =
  let source = string_of_format format in
  Obj.obj (gather (arity source) (fun arguments -> Obj.repr (finish (cursor source arguments))))
