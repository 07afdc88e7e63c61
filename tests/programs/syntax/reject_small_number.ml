let half = #0.5s (* REJECT not.supported *)
