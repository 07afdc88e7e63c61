#!/bin/sh
# Fuzzes one of the lab's readers under ASan and UBSan:
#     tests/lab/fuzz.sh workload.yaml|results.json|dune [LIBFUZZER-OPTIONS]
# It needs clang-19 and libclang-rt-19-dev, and keeps its corpus and findings in build/fuzz-lab.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
kind=$1
shift
work=$root/build/fuzz-lab
mkdir -p "$work/$kind/corpus" "$work/$kind/folder"

cd "$root"
if [ -n "$(find harness reports tests/lab -name '*.[ch]' -newer "$work/fuzzer" 2>&1)" ]; then
    find harness reports -name '*.c' ! -name main.c ! -path '*/shim/*' -print0 |
        xargs -0 clang-19 -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
            -D_GNU_SOURCE -DOXLAB_VERSION='""' -DBENCHMARK_LIBRARY='""' \
            -I. -Iharness -Icompiler -o "$work/fuzzer" \
            tests/lab/fuzz_readers.c compiler/support/arena.c compiler/support/map.c \
            compiler/support/text.c -ljansson -lyaml -lsqlite3 -lpfm -lm \
            -Wl,--wrap=fail,--wrap=folder_make_scratch \
            -Wl,--wrap=yaml_parser_initialize,--wrap=yaml_parser_delete
fi

cp "tests/lab/seeds/$kind" "$work/$kind/corpus/seed"
cd "$work/$kind/folder"
touch main.ml stubs.c
OXLAB_FUZZ=$kind exec "$work/fuzzer" -timeout=10 -max_len=8192 -artifact_prefix=../ "$@" ../corpus
