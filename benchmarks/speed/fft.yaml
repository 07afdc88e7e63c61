main: fft.ml
args: [12, 200]
expected: fft.expected
