(* The protocol is described in the runtime's sched/fork_join.h. *)
external fork : (unit -> 'a) @ local shareable -> unit = "oxrt_thread_fork"
external reclaim : unit -> bool = "oxrt_fork_reclaim" [@@noalloc]
external end_early : unit -> bool = "oxrt_fork_end_early" [@@noalloc]
external await : (unit -> 'a) @ local shareable -> 'a = "oxrt_fork_await"
external end_fork : unit -> unit = "oxrt_fork_end" [@@noalloc]
external spawn : (unit -> unit) @ portable -> unit = "oxrt_thread_spawn"

let[@inline never] join (second @ local shareable) =
  match if reclaim () then second () else await second with
  | result ->
    end_fork ();
    result
  | exception failure ->
    end_fork ();
    raise failure

let join_and_raise (second @ local shareable) failure =
  (try ignore (join second) with _ -> ());
  raise failure

let[@inline] fork_join2 (first @ local shareable) (second @ local shareable) =
  fork second;
  let left = try first () with failure -> join_and_raise second failure in
  let right = if end_early () then second () else join second in
  (left, right)
