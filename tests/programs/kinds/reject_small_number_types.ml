type offset = int16# (* REJECT supported *)
type sample = float32 (* REJECT supported *)
type lanes = float64x2# (* REJECT supported *)
