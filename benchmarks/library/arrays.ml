open Timing

let sorted sort array =
  let copy = Array.copy array in
  sort copy;
  copy

let () =
  on Fun.id "make" (fun size -> Array.make size 0);
  on Fun.id "make_float" (fun size -> Array.make size 1.5);
  on Fun.id "init" (fun size -> Array.init size succ);
  on Fun.id "init_pairs" (fun size -> Array.init size (fun index -> (index, index)));
  on numbers "copy" Array.copy;
  on words "copy_strings" Array.copy;
  on numbers "append" (fun array -> Array.append array array);
  on numbers "blit" (fun array -> Array.blit array 1 array 0 (Array.length array - 1));
  on numbers "fill" (fun array -> Array.fill array 0 (Array.length array) 7);
  on numbers "map" (Array.map succ);
  on floats "map_floats" (Array.map (fun x -> x *. 2.));
  on floats "fold_left" (Array.fold_left ( +. ) 0.);
  on numbers "to_list" Array.to_list;
  on (fun size -> Array.to_list (numbers size)) "of_list" Array.of_list;
  on (fun size -> (numbers size, numbers size)) "equal" (fun (a, b) -> a = b);
  on numbers "sort" (sorted (Array.sort compare));
  on floats "stable_sort" (sorted (Array.stable_sort Float.compare));
  on words "stable_sort_strings" (sorted (Array.stable_sort String.compare));
  on Fun.id "make_boxed" (fun size -> Array.make size (ref size));
  on floats "fill_floats" (fun array -> Array.fill array 0 (Array.length array) 3.)
