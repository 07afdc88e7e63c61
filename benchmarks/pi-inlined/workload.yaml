description: Gauss-Legendre iteration with no call in the loop
main: main.ml
plain: plain/main.ml
limit: limit.c
args: ["{size}"]
sizes: [400000, 800000, 1600000]
expected: expected/{size}.txt
kernel: Gauss.run
unit: step
units_per_size: 25
