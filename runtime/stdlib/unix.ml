(* The clocks and sleeps of Unix. *)

type process_times = {
  tms_utime : float;
  tms_stime : float;
  tms_cutime : float;
  tms_cstime : float;
}

type tm = {
  tm_sec : int;
  tm_min : int;
  tm_hour : int;
  tm_mday : int;
  tm_mon : int;
  tm_year : int;
  tm_wday : int;
  tm_yday : int;
  tm_isdst : bool;
}

external gettimeofday : unit -> (float[@unboxed])
  = "caml_unix_gettimeofday" "caml_unix_gettimeofday_unboxed" [@@noalloc]
external times : unit -> process_times = "caml_unix_times"
external gmtime : float -> tm = "caml_unix_gmtime"
external localtime : float -> tm = "caml_unix_localtime"
external sleepf : float -> unit = "caml_unix_sleep"
external getpid : unit -> int = "caml_unix_getpid" [@@noalloc]

let time () = floor (gettimeofday ())
let sleep seconds = sleepf (float seconds)
