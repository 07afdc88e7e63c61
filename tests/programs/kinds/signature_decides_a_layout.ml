(* A signature is a use too. *)
module Weight : sig val keep : float# -> float# end = struct
  let keep x = x
end

let () = Printf.printf "%.1f\n" (Float_u.to_float (Weight.keep #2.5))
