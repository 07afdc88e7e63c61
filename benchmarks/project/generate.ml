(* Writes a project to time builds with: generate FOLDER MODULES [SEED].

   Each module has 250 lines of records, variants, lists, strings, floats, loops and exceptions, and
   uses up to three earlier ones. Every fourth has an interface. Every function takes part in the
   number that main.ml prints. The Makefile builds the same program with ocamlopt. *)

let lines_per_module = 250
let sprintf = Printf.sprintf

(* The same numbers under every version of Random. *)
let state = ref 1

let below bound =
  state := ((!state * 1103515245) + 12345) land 0x3fffffff;
  (!state lsr 8) mod bound

let number () = 2 + below 97
let pick list = List.nth list (below (List.length list))
let module_name index = sprintf "M%04d" index

let prelude =
  {|type item = { key : int; label : string; weight : float }

type tree =
  | Leaf
  | Tip of int
  | Node of tree * int * tree

exception Stop of int

let mix a b = ((a * 31) + b) land 0xffffff
|}

(* Each gives the body of a function of [x], which may call [helper]. *)
let bodies =
  [ (fun helper ->
      sprintf
        {|  let a = (x * %d) + %d in
  let b = if a land 1 = 0 then a / 2 else (3 * a) + %d in
  let c = %s (b land 255) in
  mix (a lxor b) c
|}
        (number ()) (number ()) (number ()) helper);
    (fun helper ->
      sprintf
        {|  let numbers = [ x; x + %d; x * %d; %s x ] in
  let scaled = List.map (fun n -> n * %d) numbers in
  let odd = List.filter (fun n -> n land 1 = 1) scaled in
  List.fold_left mix (List.length odd) scaled
|}
        (number ()) (number ()) helper (number ()));
    (fun helper ->
      sprintf
        {|  let rec sum = function
    | Leaf -> %d
    | Tip n -> n
    | Node (left, n, right) -> mix (sum left) (n + sum right)
  in
  sum (Node (Tip x, %s x, Node (Leaf, %d, Tip x)))
|}
        (number ()) helper (number ()));
    (fun helper ->
      sprintf
        {|  let item = { key = x; label = "item%d"; weight = float_of_int x *. %d.5 } in
  let heavier = { item with weight = item.weight +. %d.25 } in
  let size = String.length item.label + int_of_float heavier.weight in
  mix size (%s heavier.key)
|}
        (number ()) (number ()) (number ()) helper);
    (fun helper ->
      sprintf
        {|  let cells = Array.make 8 (%s x) in
  let total = ref %d in
  for i = 0 to 7 do
    cells.(i) <- cells.(i) + (i * %d);
    total := mix !total cells.(i)
  done;
  !total
|}
        helper (number ()) (number ()));
    (fun helper ->
      sprintf
        {|  let checked n = if n mod %d = 0 then raise (Stop n) else n + 1 in
  match checked (%s x) with
  | n when n > %d -> mix n x
  | n -> n + x
  | exception Stop n -> mix x n
|}
        (number ()) helper (number ()));
    (fun helper ->
      sprintf
        {|  let found = if x mod 3 = 0 then None else Some (x + %d, string_of_int x) in
  let n =
    match found with
    | None -> %d
    | Some (n, text) -> n + String.length (text ^ "!")
  in
  mix n (%s x)
|}
        (number ()) (number ()) helper) ]

let count_lines text = String.fold_left (fun n c -> if c = '\n' then n + 1 else n) 0 text

(* A helper calls nothing, so the program runs in linear time. *)
let implementation imports =
  let helper () = pick ("seed" :: List.map (fun i -> module_name i ^ ".seed") imports) in
  let rec add text count =
    if count_lines text + count + 12 > lines_per_module then (text, count)
    else add (sprintf "%s\nlet f%d x =\n%s" text count (pick bodies (helper ()))) (count + 1)
  in
  let text, count = add (sprintf "%s\nlet seed x = mix x %d\n" prelude (number ())) 0 in
  let steps = List.init count (sprintf "  let x = f%d x in\n") in
  let earlier = List.map (fun i -> sprintf " + %s.result" (module_name i)) imports in
  sprintf "%s\nlet run x =\n%s  x\n\nlet result = run (1%s)\n" text (String.concat "" steps)
    (String.concat "" earlier)

let interface = "val seed : int -> int\nval result : int\n"
let has_interface index = index mod 4 = 3
let stem index = String.lowercase_ascii (module_name index)

let makefile imports =
  let objects indices = String.concat "" (List.map (fun i -> " " ^ stem i ^ ".cmx") indices) in
  let all = objects (List.init (Array.length imports) Fun.id) in
  let rule index used =
    let own = if has_interface index then " " ^ stem index ^ ".cmi" else "" in
    sprintf "%s.cmx:%s%s\n" (stem index) own (objects used)
  in
  sprintf "peer:%s main.cmx\n\tocamlopt $^ -o $@\n" all
  ^ "%.cmx: %.ml\n\tocamlopt -c $<\n%.cmi: %.mli\n\tocamlopt -c $<\n"
  ^ sprintf "main.cmx:%s\n" all
  ^ String.concat "" (Array.to_list (Array.mapi rule imports))

let main count =
  let add index = sprintf "let total = (total * 31 + %s.result) land 0xffffff\n" (module_name index) in
  "let total = 0\n" ^ String.concat "" (List.init count add) ^ "let () = print_int total\n"

let generate folder count =
  let write name text =
    Out_channel.with_open_bin (Filename.concat folder name) (fun out -> output_string out text)
  in
  let choose_imports index =
    List.sort_uniq compare (List.init (min index 3) (fun _ -> below index))
  in
  let imports = Array.init count choose_imports in
  if not (Sys.file_exists folder) then Sys.mkdir folder 0o777;
  Array.iteri
    (fun index used ->
      write (stem index ^ ".ml") (implementation used);
      if has_interface index then write (stem index ^ ".mli") interface)
    imports;
  write "main.ml" (main count);
  write "Makefile" (makefile imports)

let () =
  match Sys.argv with
  | [| _; folder; count |] -> generate folder (int_of_string count)
  | [| _; folder; count; seed |] ->
    state := int_of_string seed;
    generate folder (int_of_string count)
  | _ ->
    prerr_endline "usage: generate FOLDER MODULES [SEED]";
    exit 2
