description: Short-lived binary trees of depths 4 to 18, beside a long-lived one
main: main.ml
plain: plain/main.ml
limit: limit.c
args: ["{size}"]
sizes: [2, 4, 8]
expected: expected/{size}.txt
kernel: Forest.run
unit: node
units_per_size: 4172459
