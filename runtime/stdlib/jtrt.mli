(** Just the right time: specialisation of closures while the program runs. *)

@@ portable

(** A function that does what its argument does, compiled anew for the immutable data that it has
    captured. Mutable data is still read at each call. This takes milliseconds, so it pays only for
    a function that is then called often. Any other value is returned as it is. *)
val this_is_the_right_time : 'a -> 'a
