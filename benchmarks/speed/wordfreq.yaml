main: wordfreq.ml
args: [55000]
expected: wordfreq.expected
