description: Calls into C with boxed and with unboxed floats, and calls from C back into OCaml
main: main.ml
stubs: [stubs.c]
args: ["{size}"]
sizes: [2000000, 4000000, 8000000]
expected: expected/{size}.txt
kernel: Crossings.run
unit: turn
