(* What specialising costs and gains, in CPU time, for the lab's report. *)

let timed f =
  let start = Sys.time () in
  let result = f () in
  (result, Sys.time () -. start)

(* The best of a few runs that are each long enough to time. *)
let seconds_per_call run =
  let seconds calls = snd (timed (fun () -> Sys.opaque_identity (run calls))) in
  let rec enough calls = if seconds calls < 0.01 then enough (2 * calls) else calls in
  let calls = enough 1000 in
  List.fold_left min infinity (List.init 5 (fun _ -> seconds calls)) /. float calls

(* The figures are only worked out if the lab asks for them. *)
let report figures =
  match Sys.getenv_opt "OXLAB_FIGURES" with
  | None -> ()
  | Some path ->
    Out_channel.with_open_text path (fun out ->
        List.iter
          (fun (name, number, unit) -> Printf.fprintf out "%s\t%.6g\t%s\n" name number unit)
          (figures ()))

let call name run = (name, seconds_per_call run, "seconds")
let unspecialised run = call "a call before" run

let of_specialising ~seconds ~before ~after =
  let ((_, slow, _) as before) = unspecialised before in
  let ((_, fast, _) as after) = call "a call after" after in
  [ ("specialising", seconds, "seconds"); before; after; ("speed-up", slow /. fast, "ratio") ]
  @ if fast < slow then [ ("calls to break even", ceil (seconds /. (slow -. fast)), "count") ] else []
