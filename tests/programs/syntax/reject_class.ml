class counter = object end (* REJECT not.supported *)
