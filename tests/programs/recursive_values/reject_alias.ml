let rec x = let y = x in y (* REJECT let.rec *)
