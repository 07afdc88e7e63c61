(* A recursive abbreviation must keep its parameters, or it would expand for ever. *)
type 'a t = [ `More of 'a list t ] (* REJECT regular *)
