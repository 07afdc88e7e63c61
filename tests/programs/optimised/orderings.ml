(* Comparisons that are written for known forms treat nan as the generic ones do. *)
type item = Empty | Point of float * int | Chain of item * string

let items =
  [ Empty; Point (nan, 1); Point (0.0, 2); Point (-0.0, 2); Point (1.5, 0);
    Chain (Point (nan, 1), "a"); Chain (Empty, "a"); Chain (Empty, "b") ]

let () =
  List.iter
    (fun a ->
      List.iter
        (fun b ->
          List.iter (fun holds -> print_int (Bool.to_int holds))
            [ a < b; a <= b; a > b; a >= b; a = b; a <> b ];
          Printf.printf "%+d " (compare a b))
        items;
      print_newline ())
    items
