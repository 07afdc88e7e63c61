(* A pattern is only tested once the constructor that gives its type has been. *)
type _ ty = Int : int ty | Float : float ty | Text : string ty | Pair : (int * float) ty

let[@inline never] show : type a. a ty -> a ty -> a option -> string =
 fun first second value ->
  match (first, second, value) with
  | _, _, None -> "none"
  | Int, _, Some 0 -> "zero"
  | _, Text, Some "a" -> "letter"
  | _, Float, Some 1.5 -> "half"
  | Pair, _, Some (_, x) -> string_of_float x
  | Float, _, Some x -> string_of_float (x +. 1.)
  | _ -> "other"

let[@inline never] double (type a) (Float : a ty) (x : a) = 2. *. (x : float) [@@warning "-8"]

let () =
  [ show Int Int (Some 0); show Int Int (Some 4); show Text Text (Some "a"); show Text Text None;
    show Float Float (Some 1.5); show Float Float (Some 2.); show Pair Pair (Some (1, 0.25)) ]
  |> List.iter print_endline;
  Printf.printf "%g\n" (double Float 4.);
  print_endline (try string_of_float (double Int 4) with Match_failure _ -> "not a float")
