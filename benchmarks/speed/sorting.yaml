main: sorting.ml
args: [20000, 10]
expected: sorting.expected
