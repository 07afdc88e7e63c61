(* Expanding these or-patterns against each other would give 2^30 rows. *)
type t = A of int | B of int | C

let[@inline never] total = function
  | [| A a | B a; A b | B b; A c | B c; A d | B d; A e | B e; A f | B f; A g | B g; A h | B h;
       A _ | B _; A _ | B _; A _ | B _; A _ | B _; A _ | B _; A _ | B _; A _ | B _; A _ | B _;
       A _ | B _; A _ | B _; A _ | B _; A _ | B _; A _ | B _; A _ | B _; A _ | B _; A _ | B _;
       A _ | B _; A _ | B _; A _ | B _; A _ | B _; A y | B y; A z | B z |] ->
    a + b + c + d + e + f + g + h + y + z
  | _ -> -1

let () =
  let row = Array.init 30 (fun i -> if i mod 3 = 0 then A i else B (2 * i)) in
  Printf.printf "%d\n" (total row);
  row.(20) <- C;
  Printf.printf "%d\n" (total row)
