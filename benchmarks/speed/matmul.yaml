main: matmul.ml
args: [200, 30]
expected: matmul.expected
