main: raytrace.ml
args: [520]
expected: raytrace.expected
