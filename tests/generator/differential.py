#!/usr/bin/env python3
"""Test the compiler on random programs. Results are printed in the Test Anything Protocol.

Each seed gives a safe program, which must print the same in the four variants at -O0 and -O3 under
collector stress, and the same as ocamlopt's build of it if there is an ocamlopt on the PATH. It
also gives a program that leaks a local or races, which must be refused, unlike its safe twin.
The safe programs of twenty seeds are built together, as one batch.
"""
import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

from model import Code
from oxcaml import erase
from programs import safe_programs, unsafe_program
from shrink import shrink

BATCH = 20
TIMEOUT_SECONDS = 60
WRONG_OUTPUT = "the output differs"
MODE_ERROR = re.compile(r"local|contended|shared|portable|shareable")

Flags = tuple[str, ...]
BUILDS: list[Flags] = [(level, f"--repr={representation}", f"--alloc={placement}")
                       for level in ("-O0", "-O3") for representation in ("boxed", "unboxed")
                       for placement in ("heap", "stack")]


@dataclass(frozen=True)
class Outcome:
    summary: str  # Stays the same while a program is cut down.
    output: str


@dataclass(frozen=True)
class Failure:
    summary: str
    flags: Flags = ()


def execute(command: Sequence[str], folder: str) -> Outcome:
    try:
        done = subprocess.run(command,
                              cwd=folder,
                              env={
                                  **os.environ, "OXRT_STRESS": "1"
                              },
                              capture_output=True,
                              text=True,
                              errors="replace",
                              timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return Outcome("timed out", "")
    if done.returncode == 0:
        return Outcome("", done.stdout)
    error = re.search(r"^Error: .*", done.stderr, re.MULTILINE)
    reason = error[0] if error else done.stderr.strip().rpartition("\n")[2]
    return Outcome(f"exit {done.returncode}: {re.sub('[0-9]+', 'N', reason)}", done.stderr)


def build(command: Sequence[str], source: str, then_run: bool) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.ml").write_text(source)
        built = execute([*command, "-w", "-a", "main.ml", "-o", "program"], folder)
        if built.summary:
            return Outcome(f"{Path(command[0]).name}: {built.summary}", built.output)
        return execute(["./program"], folder) if then_run else built


def reference(compiler: str, source: str) -> Outcome:
    """What ocamlopt's build prints. A few programs crash ocamlopt itself."""
    if peer := shutil.which("ocamlopt"):
        outcome = build([peer], erase(source), True)
        if "Fatal_error" not in outcome.summary:
            return outcome
    return build([compiler, *BUILDS[0]], source, True)


def compare_builds(compiler: str, source: str, builds: Sequence[Flags]) -> Optional[Failure]:
    expected = reference(compiler, source)
    if expected.summary:
        return Failure(f"the reference failed: {expected.summary}")
    for flags in builds:
        outcome = build([compiler, "--verify", *flags], source, True)
        if outcome != expected:
            return Failure(outcome.summary or WRONG_OUTPUT, flags)
    return None


def check_refusal(compiler: str, seed: int) -> Optional[Failure]:
    unsafe, safe = (build([compiler, "--check"], source, False) for source in unsafe_program(seed))
    if safe.summary:
        return Failure(f"the safe twin was refused: {safe.summary}")
    if "exit 2" not in unsafe.summary or not MODE_ERROR.search(unsafe.output.partition("Error")[2]):
        return Failure(f"no mode error: {unsafe.summary or 'accepted'}")
    return None


def batches(seeds: range) -> list[range]:
    return [seeds[start:start + BATCH] for start in range(0, len(seeds), BATCH)]


def check_batch(compiler: str, seeds: range,
                options: argparse.Namespace) -> list[tuple[str, Optional[Failure]]]:
    builds = [BUILDS[seeds.start // BATCH % len(BUILDS)]] if options.one_build else BUILDS
    safe = compare_builds(compiler, str(safe_programs(seeds, options.jit)), builds)
    return [(f"safe programs of --seed {seeds.start} --count {len(seeds)}", safe),
            *((f"unsafe program {seed}", check_refusal(compiler, seed)) for seed in seeds)]


def check_seeds(compiler: str, seeds: range, options: argparse.Namespace) -> int:
    print(f"1..{len(seeds) + len(batches(seeds))}")
    failures = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = pool.map(lambda batch: check_batch(compiler, batch, options), batches(seeds))
        for results in verdicts:
            for name, failure in results:
                failures += failure is not None
                reason = f": {' '.join(failure.flags)} {failure.summary}" if failure else ""
                print(f"{'not ok' if failure else 'ok'} - {name}{reason}", flush=True)
    return int(failures > 0)


def print_shrunk(compiler: str, program: Code) -> int:
    failure = compare_builds(compiler, str(program), BUILDS)
    if not failure:
        sys.exit("these programs do not fail")
    flags, summary = failure.flags, failure.summary

    def fails() -> bool:
        if flags and summary != WRONG_OUTPUT:  # A crash needs no reference.
            return build([compiler, "--verify", *flags], str(program), True).summary == summary
        return compare_builds(compiler, str(program), [flags] if flags else []) == failure

    shrink(program, fails)
    print(f"(* {' '.join(failure.flags)} {failure.summary} *)")
    print(re.sub(r"\n+", "\n", str(program)).strip())
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default="oxopt", help="the oxopt to test")
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=120, help="how many seeds to try")
    parser.add_argument("--jobs", type=int, default=2, help="how many builds to run at once")
    parser.add_argument("--jit", action="store_true", help="specialise closures with Jtrt")
    parser.add_argument("--one-build",
                        action="store_true",
                        help="give each batch only one of the eight builds, in turn")
    parser.add_argument("--show",
                        choices=["safe", "unsafe"],
                        help="only print the first batch, or the first unsafe program")
    parser.add_argument("--shrink",
                        action="store_true",
                        help="print the first batch, cut down to what fails")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.count)
    first = safe_programs(seeds[:BATCH], options.jit)
    if options.show:
        print(first if options.show == "safe" else unsafe_program(options.seed)[0])
        return 0
    found = shutil.which(options.compiler)
    if not found:
        parser.error(f"cannot run {options.compiler}")
    compiler = os.path.abspath(found)
    if options.shrink:
        return print_shrunk(compiler, first)
    return check_seeds(compiler, seeds, options)


if __name__ == "__main__":
    sys.exit(main())
