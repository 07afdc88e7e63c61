main: recursion.ml
args: [36]
expected: recursion.expected
