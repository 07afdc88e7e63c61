let c = '\300' (* REJECT 255 *)
