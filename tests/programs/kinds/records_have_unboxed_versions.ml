module Shape = struct
  type 'a t = { mutable label : 'a; area : float# }
  type named = string t
end

type holder = { first : Shape.named#; count : int }
type same = string Shape.t#

let box : 'a Shape.t# -> 'a Shape.t = fun #{ label; area } -> { label; area }
let[@inline never] double (shape : same) = #{ shape with area = Float_u.mul shape.#area #2.0 }

let () =
  let holder = Sys.opaque_identity { first = #{ label = "square"; area = #1.5 }; count = 3 } in
  let shape = box (double holder.first) in
  Printf.printf "%s %g %d\n" shape.label (Float_u.to_float shape.area) holder.count
