main: mapset.ml
args: [160000]
expected: mapset.expected
