let rec xs = if Sys.opaque_identity true then 1 :: xs else [] (* REJECT let.rec *)
