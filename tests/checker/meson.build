# scripts/fuzz-checker builds it with libFuzzer. Here it is only kept compiling.
static_library('fuzz-checker', 'fuzz.c', include_directories: compiler_includes)

test('limits', python, suite: 'programs', timeout: 300, args: [files('limits.py'), oxopt])
