(* An unboxed record that held itself would have no size. *)
type t = #{ size : int; rest : t } (* REJECT recursive *)
