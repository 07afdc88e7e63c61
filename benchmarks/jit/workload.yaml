description: An evaluator, specialised on a 200-node expression that it reads at run time
main: main.ml
plain: plain/main.ml
includes: [shared]
args: ["{size}"]
sizes: [1000000, 4000000]
expected: expected/{size}.txt
unit: call
units_per_size: 1
