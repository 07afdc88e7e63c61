description: Two-way fork/join whose leaves render bit lists into fresh buffers
main: main.ml
plain: plain/main.ml
limit: limit.c
args: ["{size}"]
sizes: [50000, 100000, 200000]
expected: expected/{size}.txt
kernel: Render.run
unit: leaf
units_per_size: 1
