(* Running an inner loop for several outer turns at once must not be noticed. *)
let show values = Array.iter (Printf.printf "%h ") values; print_newline ()
let attempt work = try work () with Invalid_argument message -> print_endline message
let row size seed = Array.init size (fun i -> 1.0 /. float (1 + ((i * 7) + seed) mod 11))
let matrix rows columns = Array.init rows (row columns)

let[@inline never] multiply columns a b (c : float array array) =
  for i = 0 to Array.length a - 1 do
    for j = 0 to columns - 1 do
      let sum = ref 0.0 in
      for k = 0 to Array.length b - 1 do
        sum := !sum +. (a.(i).(k) *. b.(k).(j))
      done;
      c.(i).(j) <- !sum
    done
  done

let[@inline never] add_product columns a b (c : float array array) =
  for i = 0 to Array.length a - 1 do
    for j = 0 to columns - 1 do
      for k = 0 to Array.length b - 1 do
        c.(i).(j) <- c.(i).(j) +. (a.(i).(k) *. b.(k).(j))
      done
    done
  done

let[@inline never] smooth_backwards source (target : float array) width =
  for j = Array.length source - width downto 0 do
    let sum = ref 0.0 and largest = ref 1.0 in
    for k = 0 to width - 1 do
      sum := !sum +. source.(j + k);
      largest := !largest *. source.(j + k)
    done;
    target.(j) <- !sum -. !largest
  done

let[@inline never] column_sums columns table (sums : int array) =
  for j = 0 to columns - 1 do
    let sum = ref j in
    for k = 0 to Array.length table - 1 do
      sum := (3 * !sum) + (100 / table.(k).(j))
    done;
    sums.(j) <- !sum
  done

let try_products multiply =
  List.iter
    (fun size ->
      let c = matrix 2 size in
      multiply size (matrix 2 3) (matrix 3 size) c;
      show c.(1))
    [ 1; 7; 8; 9; 19 ];
  (* The product overwrites an operand. *)
  let a = matrix 10 10 and b = matrix 10 10 in
  multiply 10 a b a;
  show a.(9);
  multiply 10 a b b;
  show b.(9);
  (* One row is short, and then the product's is. *)
  let b = matrix 3 20 and c = matrix 1 20 in
  b.(2) <- row 13 0;
  attempt (fun () -> multiply 20 (matrix 1 3) b c);
  show c.(0);
  let c = matrix 1 11 in
  attempt (fun () -> multiply 20 (matrix 1 3) (matrix 3 20) c);
  show c.(0)

let () =
  List.iter try_products [ multiply; add_product ];
  let source = row 22 3 and target = row 22 0 in
  smooth_backwards source target 3;
  show target;
  smooth_backwards source source 3;
  show source;
  let table = Array.init 3 (fun k -> Array.init 20 (fun j -> 1 + j + k)) in
  let sums = Array.make 20 0 in
  table.(1).(12) <- 0;
  (try column_sums 20 table sums with Division_by_zero -> print_endline "zero");
  column_sums 10 table table.(0);
  Array.iter (Printf.printf "%d ") (Array.append sums table.(0));
  print_newline ()
