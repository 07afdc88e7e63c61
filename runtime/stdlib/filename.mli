(** Unix paths and temporary files. *)

@@ portable

val current_dir_name : string
val parent_dir_name : string
val dir_sep : string
val concat : string @ local -> string @ local -> string
val is_relative : string @ local -> bool
val is_implicit : string @ local -> bool
val check_suffix : string @ local -> string @ local -> bool
val chop_suffix : string @ local -> string @ local -> string
val chop_suffix_opt : suffix:string @ local -> string @ local -> string option
val extension : string @ local -> string
val remove_extension : string @ local -> string
val chop_extension : string @ local -> string
val basename : string @ local -> string
val dirname : string @ local -> string
val null : string
val temp_file : ?temp_dir:string -> string @ local -> string @ local -> string @@ nonportable
val open_temp_file : ?mode:open_flag list -> ?perms:int -> ?temp_dir:string -> string @ local ->
  string @ local -> string * out_channel @@ nonportable
val temp_dir : ?temp_dir:string -> ?perms:int -> string @ local -> string @ local ->
  string @@ nonportable
val get_temp_dir_name : unit -> string @@ nonportable
val set_temp_dir_name : string -> unit @@ nonportable
val quote : string @ local -> string
val quote_command : string -> ?stdin:string -> ?stdout:string -> ?stderr:string -> string list ->
  string
