(* An annotation does not lift the value restriction. *)
let cell : 'a. 'a list ref = ref [] (* REJECT general *)
