main: hash64.ml
args: [1200000]
expected: hash64.expected
