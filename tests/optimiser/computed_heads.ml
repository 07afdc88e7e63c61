(* A list is built in a loop even if its heads are computed after the call, or a case recurs on
   something else. *)
(* => ir has set_field.1 *)
(* -O1 => ir lacks set_field.1 *)
let rec double carry = function
  | [] -> if carry = 0 then [] else (carry mod 10) :: double (carry / 10) []
  | digit :: rest ->
      let sum = (2 * digit) + carry in
      (sum mod 10) :: double (sum / 10) rest

let () =
  let number = ref [ 1 ] in
  for _ = 1 to int_of_string Sys.argv.(1) do
    number := double 123 !number
  done;
  List.iter print_int !number
