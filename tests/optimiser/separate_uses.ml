(* An array of records stays flat, although an array of strings goes through the same function. *)
(* => heap 0, region 0 *)
(* --skip-pass=separate => heap 24, region 0 *)
type point = { x : float; y : float }

let rec rotate array index =
  if index > 0 then begin
    let kept = array.(index) in
    rotate array (index - 1);
    array.(index - 1) <- kept
  end

let () =
  let points = Array.make 4 { x = 1.0; y = 2.0 } and names = Array.make 4 "a" in
  for turn = 1 to int_of_string Sys.argv.(1) do
    points.(turn land 3) <- { x = float turn; y = points.(0).x }
  done;
  rotate points 3;
  rotate names 3;
  Printf.printf "%g %s" points.(1).y names.(0)
