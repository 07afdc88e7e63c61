main: interp.ml
args: [40]
expected: interp.expected
