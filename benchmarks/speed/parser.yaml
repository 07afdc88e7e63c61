main: parser.ml
args: [1100]
expected: parser.expected
