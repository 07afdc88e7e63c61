let play n = if n = 0 then 0 else Pong.play (n - 1)
