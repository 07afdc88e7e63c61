main: rewrite.ml
args: [400]
expected: rewrite.expected
