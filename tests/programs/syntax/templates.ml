(* Templates over two kinds, over modes, in signatures, and inside expressions. *)
module Pick : sig
  val%template first : ('a : k) ('b : j). 'a -> 'b -> 'a
  [@@kind k = (value, float64), j = (value, bits64)]
end = struct
  let%template first : ('a : k) ('b : j). 'a -> 'b -> 'a = fun a _ -> a
  [@@kind k = (value, float64), j = (value, bits64)]
end

let%template[@mode m = (global, local)] same (x : string @ m) : string @ m = x

let () =
  let%template[@kind k = (value, value & float64)] id (type a : k) (x : a) = x in
  let #(n, x) = (id [@kind value & float64]) #(id 1, #2.5) in
  let y = (Pick.first [@kind float64 bits64]) x #7L in
  let text = (same [@mode local]) "ox" in
  Printf.printf "%d %g %d %s\n" (Pick.first n "") (Float_u.to_float y) (String.length text) (same "c")
