(* Random documents are laid out as OCaml lays them out, at several margins. *)
open Format

let rec document depth f =
  match Random.int (if depth = 0 then 9 else 14) with
  | 0 | 1 | 2 -> pp_print_string f (String.make (Random.int 9) 'x')
  | 3 | 4 -> pp_print_space f ()
  | 5 -> let blanks = Random.int 3 in pp_print_break f blanks (Random.int 5 - 1)
  | 6 -> pp_print_custom_break f ~fits:(";", 1, "") ~breaks:(",", 2, "|")
  | 7 -> if Random.int 4 = 0 then pp_force_newline f () else pp_print_cut f ()
  | 8 -> if Random.bool () then pp_print_if_newline f (); pp_print_char f '?'
  | kind ->
      let boxes = [| pp_open_box; pp_open_vbox; pp_open_hvbox; pp_open_hovbox; (fun f _ -> pp_open_hbox f ()) |] in
      boxes.(kind - 9) f (Random.int 4);
      for _ = 0 to Random.int 9 do document (depth - 1) f done;
      pp_close_box f ()

let () =
  Random.init 4;
  List.iter
    (fun (margin, max_boxes) ->
      let buffer = Buffer.create 16 in
      let f = formatter_of_buffer buffer in
      pp_set_margin f margin;
      pp_set_max_boxes f max_boxes;
      for _ = 1 to 300 do document 5 f; if Random.bool () then pp_print_newline f () done;
      printf "%d %d %s@." margin (pp_get_max_indent f ()) Digest.(to_hex (string (Buffer.contents buffer))))
    [ (8, 99); (20, 99); (40, 4); (78, 99); (200, 99) ];
  printf "@[<%s %d>one@ @<1>%s@;<2 1>two@,@@ @%% %@ @x @<3>ab%!@]@." "v" 2 "wide";
  set_tags true;
  printf "@{<b>bold @{<%s>both@}@}@." "i";
  open_tbox ();
  List.iter (fun word -> set_tab (); print_string word) [ "left   "; "middle   "; "right" ];
  List.iter (fun word -> print_tab (); print_string word) [ "a"; "b"; "c"; "d" ];
  close_tbox ();
  print_newline ();
  set_margin 20;
  printf "@[%a@]@." pp_print_text "a few words that fill\nmore than one line of text";
  let later = dprintf "%d@ %s" 1 "x" in
  Stdlib.print_endline (asprintf "@[<h>%t %t@]" later later ^ sprintf "@[<v>%a@,z@]" (fun () -> Fun.id) "y");
  print_string "flushed at exit\n"
