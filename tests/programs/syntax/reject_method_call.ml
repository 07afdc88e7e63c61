let size shape = shape#area (* REJECT not.supported *)
