let current_dir_name = "."
let parent_dir_name = ".."
let dir_sep = "/"
let null = "/dev/null"
let is_relative path = not (String.starts_with ~prefix:"/" path)

let is_implicit path =
  not (List.exists (fun prefix -> String.starts_with ~prefix path) [ "/"; "./"; "../" ])

let concat folder name =
  if folder = "" || String.ends_with ~suffix:"/" folder then folder ^ name else folder ^ "/" ^ name

(* Components. These two go back from [stop], and give the index where they stopped. *)

let rec before_slashes path stop =
  if stop > 0 && path.[stop - 1] = '/' then before_slashes path (stop - 1) else stop

let name_start path stop =
  match String.rindex_from_opt path (stop - 1) '/' with Some slash -> slash + 1 | None -> 0

let basename path =
  let stop = before_slashes path (String.length path) in
  let start = name_start path stop in
  if path = "" then "." else if stop = 0 then "/" else String.sub path start (stop - start)

let dirname path =
  match before_slashes path (name_start path (before_slashes path (String.length path))) with
  | 0 -> if is_relative path then "." else "/"
  | stop -> String.sub path 0 stop

(* Suffixes *)

let without_last count path = String.sub path 0 (String.length path - count)
let check_suffix path suffix = String.ends_with ~suffix path

let chop_suffix_opt ~suffix path =
  if check_suffix path suffix then Some (without_last (String.length suffix) path) else None

let chop_suffix path suffix =
  match chop_suffix_opt ~suffix path with
  | Some stem -> stem
  | None -> invalid_arg "Filename.chop_suffix"

(* The dots that a name begins with do not start an extension. *)
let extension path =
  let start = name_start path (String.length path) in
  let has_stem dot = String.exists (fun c -> c <> '.') (String.sub path start (dot - start)) in
  match String.rindex_opt path '.' with
  | Some dot when dot > start && has_stem dot -> String.sub path dot (String.length path - dot)
  | _ -> ""

let remove_extension path = without_last (String.length (extension path)) path

let chop_extension path =
  if extension path = "" then invalid_arg "Filename.chop_extension" else remove_extension path

(* Commands *)

let quote word = "'" ^ String.concat "'\\''" (String.split_on_char '\'' word) ^ "'"

let quote_command program ?stdin ?stdout ?stderr arguments =
  let redirect operator = function None -> "" | Some path -> operator ^ quote path in
  String.concat " " (List.map quote (program :: arguments))
  ^ redirect " <" stdin ^ redirect " >" stdout
  ^ if stderr <> None && stderr = stdout then " 2>&1" else redirect " 2>" stderr

(* Temporary files *)

external random_number : unit -> int = "oxrt_hash_random_seed" [@@noalloc]
external format_int : string -> int -> string = "caml_format_int"

let temporary_folder =
  Domain.DLS.new_key ~split_from_parent:Fun.id (fun () ->
      Option.value (Sys.getenv_opt "TMPDIR") ~default:"/tmp")

let get_temp_dir_name () = Domain.DLS.get temporary_folder
let set_temp_dir_name folder = Domain.DLS.set temporary_folder folder

(* [create] must fail if the name is taken. *)
let rec with_fresh_name attempts folder prefix suffix create =
  let path = concat folder (prefix ^ format_int "%06x" (random_number () land 0xFFFFFF) ^ suffix) in
  try create path
  with Sys_error _ when attempts > 1 -> with_fresh_name (attempts - 1) folder prefix suffix create

let open_temp_file ?(mode = [ Open_text ]) ?(perms = 0o600) ?(temp_dir = get_temp_dir_name ())
    prefix suffix =
  with_fresh_name 20 temp_dir prefix suffix (fun path ->
      (path, open_out_gen (Open_wronly :: Open_creat :: Open_excl :: mode) perms path))

let temp_file ?temp_dir prefix suffix =
  let path, channel = open_temp_file ?temp_dir prefix suffix in
  close_out channel;
  path

let temp_dir ?(temp_dir = get_temp_dir_name ()) ?(perms = 0o700) prefix suffix =
  with_fresh_name 20 temp_dir prefix suffix (fun path ->
      Sys.mkdir path perms;
      path)
