main: pipelines.ml
args: [1500]
expected: pipelines.expected
