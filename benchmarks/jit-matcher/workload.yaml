description: A matcher made of closures, specialised on a pattern that it reads at run time
main: main.ml
plain: plain/main.ml
includes: [shared, ../jit/shared]
args: ["{size}"]
sizes: [1000000, 4000000]
expected: expected/{size}.txt
unit: call
units_per_size: 1
