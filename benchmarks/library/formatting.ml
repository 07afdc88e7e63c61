open Timing

let sink = Format.formatter_of_out_channel (open_out Filename.null)
let ints size = Array.to_list (numbers size)
let comma out () = Format.fprintf out ",@ "

let () =
  each "asprintf" (fun n -> Format.asprintf "%d:%s" n "text");
  each "fprintf_boxes" (fun n -> Format.fprintf sink "@[<hov 2>let x =@ %d@ in@ %s@]@\n" n "x");
  each "pp_print" (fun _ ->
      Format.pp_open_box sink 1;
      Format.pp_print_string sink "word";
      Format.pp_print_space sink ();
      Format.pp_close_box sink ());
  on ints "list"
    (Format.asprintf "@[<1>[%a]@]" (Format.pp_print_list ~pp_sep:comma Format.pp_print_int));
  on text "text" (Format.asprintf "@[%a@]" Format.pp_print_text)
