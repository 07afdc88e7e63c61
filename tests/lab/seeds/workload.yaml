name: "café"
description: |
  Every key.
main: main.ml
plain: main.ml
limit: stubs.c
stubs: [stubs.c]
includes:
  - .
flags: [-unsafe]
c_flags: [-O3]
link_flags: [-lm]
args: ["{size}"]
sizes: [10, 2_000]
threads: [1, 2]
expected: expected/{size}.txt
kernel: Solver.run
unit: step
units_per_size: 2.5
time_threshold: 5
