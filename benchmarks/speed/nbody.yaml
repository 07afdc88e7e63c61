main: nbody.ml
args: [26000]
expected: nbody.expected
