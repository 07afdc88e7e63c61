(* Arrays of every rank are one type here. The interface keeps them apart. *)

include Internal_bigarray_kinds

module Any_rank = struct
  type (!'a, !'b, !'c) t : mutable_data

  external create : ('a, 'b) kind -> 'c layout -> int array -> ('a, 'b, 'c) t = "caml_ba_create"
  external num_dims : (_, _, _) t -> int = "caml_ba_num_dims" [@@noalloc]
  external nth_dim : (_, _, _) t -> int -> int = "caml_ba_dim"
  external kind : ('a, 'b, _) t -> ('a, 'b) kind = "caml_ba_kind" [@@noalloc]
  external layout : (_, _, 'c) t -> 'c layout = "caml_ba_layout" [@@noalloc]
  external change_layout : ('a, 'b, _) t -> 'd layout -> ('a, 'b, 'd) t = "caml_ba_change_layout"
  external get : ('a, _, _) t -> int array -> 'a = "caml_ba_get_generic"
  external set : ('a, _, _) t -> int array -> 'a -> unit = "caml_ba_set_generic"
  external sub : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) t = "caml_ba_sub"
  external slice : ('a, 'b, 'c) t -> int array -> ('a, 'b, 'c) t = "caml_ba_slice"
  external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "caml_ba_blit"
  external fill : ('a, _, _) t -> 'a -> unit = "caml_ba_fill" [@@noalloc]

  let sub_left = sub
  let sub_right = sub
  let dims array = Array.init (num_dims array) (nth_dim array)
  let size_in_bytes array = Array.fold_left ( * ) (kind_size_in_bytes (kind array)) (dims array)
  let first_index : type c. c layout -> int = function C_layout -> 0 | Fortran_layout -> 1

  (* Elements are computed in the order in which they are stored. *)
  let init kind layout sizes f =
    let array = create kind layout sizes and first = first_index layout in
    let rank = Array.length sizes in
    let indices = Array.make rank first in
    let rec fill_from level =
      if level = rank then set array indices (f indices)
      else
        let axis = if first = 0 then level else rank - 1 - level in
        for index = first to first + sizes.(axis) - 1 do
          indices.(axis) <- index;
          fill_from (level + 1)
        done
    in
    fill_from 0;
    array
end

(* The length that all the rows have. *)
let row_length message rows =
  let length = if Array.length rows = 0 then 0 else Array.length rows.(0) in
  if Array.for_all (fun row -> Array.length row = length) rows then length else invalid_arg message

module Genarray = struct
  include Any_rank

  let slice_left = slice
  let slice_right = slice
end

module Array0 = struct
  include Any_rank

  let of_value kind layout element = init kind layout [||] (fun _ -> element)
  let init = of_value
  let create kind layout = create kind layout [||]
  let get array = get array [||]
  let set array element = set array [||] element
end

module Array1 = struct
  include Any_rank

  external dim : ('a, 'b, 'c) t @ contended -> int = "%caml_ba_dim_1"
  external get : ('a, 'b, 'c) t @ shared -> int -> 'a = "%caml_ba_ref_1"
  external set : ('a, 'b, 'c) t -> int -> 'a -> unit = "%caml_ba_set_1"
  external unsafe_get : ('a, 'b, 'c) t @ shared -> int -> 'a = "%caml_ba_unsafe_ref_1"
  external unsafe_set : ('a, 'b, 'c) t -> int -> 'a -> unit = "%caml_ba_unsafe_set_1"

  let create kind layout size = create kind layout [| size |]
  let slice array index = slice array [| index |]

  let init kind layout size f =
    let array = create kind layout size and first = first_index layout in
    for index = first to first + size - 1 do
      unsafe_set array index (f index)
    done;
    array

  let of_array kind layout elements =
    let first = first_index layout in
    init kind layout (Array.length elements) (fun i -> elements.(i - first))
end

module Array2 = struct
  include Any_rank

  external dim1 : ('a, 'b, 'c) t @ contended -> int = "%caml_ba_dim_1"
  external dim2 : ('a, 'b, 'c) t @ contended -> int = "%caml_ba_dim_2"
  external get : ('a, 'b, 'c) t @ shared -> int -> int -> 'a = "%caml_ba_ref_2"
  external set : ('a, 'b, 'c) t -> int -> int -> 'a -> unit = "%caml_ba_set_2"
  external unsafe_get : ('a, 'b, 'c) t @ shared -> int -> int -> 'a = "%caml_ba_unsafe_ref_2"
  external unsafe_set : ('a, 'b, 'c) t -> int -> int -> 'a -> unit = "%caml_ba_unsafe_set_2"

  let create kind layout rows columns = create kind layout [| rows; columns |]
  let init kind layout rows columns f =
    init kind layout [| rows; columns |] (fun at -> f at.(0) at.(1))
  let slice_left = Array1.slice
  let slice_right = Array1.slice

  let of_array kind layout rows =
    let columns = row_length "Bigarray.Array2.of_array: non-rectangular data" rows in
    let first = first_index layout in
    init kind layout (Array.length rows) columns (fun i j -> rows.(i - first).(j - first))
end

module Array3 = struct
  include Any_rank

  external dim1 : ('a, 'b, 'c) t @ contended -> int = "%caml_ba_dim_1"
  external dim2 : ('a, 'b, 'c) t @ contended -> int = "%caml_ba_dim_2"
  external dim3 : ('a, 'b, 'c) t @ contended -> int = "%caml_ba_dim_3"
  external get : ('a, 'b, 'c) t @ shared -> int -> int -> int -> 'a = "%caml_ba_ref_3"
  external set : ('a, 'b, 'c) t -> int -> int -> int -> 'a -> unit = "%caml_ba_set_3"
  external unsafe_get : ('a, 'b, 'c) t @ shared -> int -> int -> int -> 'a = "%caml_ba_unsafe_ref_3"
  external unsafe_set : ('a, 'b, 'c) t -> int -> int -> int -> 'a -> unit = "%caml_ba_unsafe_set_3"

  let create kind layout planes rows columns = create kind layout [| planes; rows; columns |]
  let slice_left_1 array i j = slice array [| i; j |]
  let slice_right_1 = slice_left_1
  let slice_left_2 = Array1.slice
  let slice_right_2 = Array1.slice

  let init kind layout planes rows columns f =
    init kind layout [| planes; rows; columns |] (fun at -> f at.(0) at.(1) at.(2))

  let of_array kind layout planes =
    let message = "Bigarray.Array3.of_array: non-cubic data" and first = first_index layout in
    let rows = row_length message planes in
    let columns = row_length message (Array.concat (Array.to_list planes)) in
    init kind layout (Array.length planes) rows columns (fun i j k ->
        planes.(i - first).(j - first).(k - first))
end

external reshape : ('a, 'b, 'c) Any_rank.t -> int array -> ('a, 'b, 'c) Any_rank.t
  = "caml_ba_reshape"

let reshape_0 array = reshape array [||]
let reshape_1 array size = reshape array [| size |]
let reshape_2 array rows columns = reshape array [| rows; columns |]
let reshape_3 array planes rows columns = reshape array [| planes; rows; columns |]

let of_rank rank array =
  if Any_rank.num_dims array = rank then array
  else invalid_arg ("Bigarray.array" ^ string_of_int rank ^ "_of_genarray")

let array0_of_genarray array = of_rank 0 array
let array1_of_genarray array = of_rank 1 array
let array2_of_genarray array = of_rank 2 array
let array3_of_genarray array = of_rank 3 array
let genarray_of_array0 array = array
let genarray_of_array1 array = array
let genarray_of_array2 array = array
let genarray_of_array3 array = array
