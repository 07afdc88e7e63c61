(* Constraints name types, modules and module types at any depth, and can remove them. *)
module type NAMED = sig val name : string end

module type PLUGIN = sig
  module type ABOUT
  module Config : sig type t type level = Low | High val default : t end
  module Log : sig type t val print : t -> unit end
  module About : ABOUT
  val run : Config.t -> Config.level -> Log.t
end

type level = Low | High

module Console = struct type t = string let print = print_endline end

module Plugin :
  PLUGIN with type Config.t := int and type Config.level = level
  with module Log := Console with module type ABOUT := NAMED = struct
  module Config = struct type nonrec level = level = Low | High let default = 4 end
  module About = struct let name = "repeat" end
  let run n level = String.make n (match level with Low -> '.' | High -> '!')
end

let () = Console.print (Plugin.About.name ^ Plugin.run (Plugin.Config.default + 1) High)
