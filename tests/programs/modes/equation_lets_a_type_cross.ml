(* Under a GADT equation, an abstract type crosses modes as the type that it equals. *)
type _ sort = Number : int sort | Text : string sort

let copy : type a. a sort -> a @ local -> a =
 fun sort value -> match sort with Number -> value | Text -> String.make (String.length value) 'x'

let () = Printf.printf "%d %s\n" (copy Number 7) (copy Text "abc")
