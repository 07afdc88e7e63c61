main: deriv.ml
args: [12000]
expected: deriv.expected
