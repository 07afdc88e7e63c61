let play n = Ping.play n (* REJECT cycle *)
