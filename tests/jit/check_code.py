#!/usr/bin/env python3
"""Check the code that Jtrt makes, and what it costs. Results are printed in TAP.

In shapes.ml, each `check` specialises one closure, and the comments before it say what must hold
of the instructions, which are joined by "; ", in every variant:
    (* is REGEX *)    they match as a whole
    (* has REGEX *)   or `lacks`, somewhere
"""
import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator

HERE = Path(__file__).resolve().parent
VARIANTS = [[f"--repr={r}", f"--alloc={a}"] for r in ("boxed", "unboxed")
            for a in ("heap", "stack")]
CHECK = re.compile(r'((?:^\(\* (?:is|has|lacks) .* \*\)\n)+)let \(\) =\s+check "(.*?)"', re.M)
MOST_GROWTH_KB = 512

Result = tuple[str, list[str]]


def run(command: list[str], folder: Path, **variables: str) -> str:
    return subprocess.run(command, cwd=folder, env=os.environ | variables, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def build(compiler: str, source: Path, folder: Path, flags: list[str]) -> str:
    run([compiler, "--verify", *flags, str(source), "-o", "program"], folder)
    return str(folder / "program")


def instructions(assembly: str) -> str:
    return "; ".join(" ".join(line.split()) for line in assembly.splitlines()
                     if re.match(r"\t[a-z]", line))


def unmet(expectations: str, code: str) -> list[str]:
    faults = []
    for verb, pattern in re.findall(r"\(\* (\w+) (.*) \*\)", expectations):
        found = (re.fullmatch if verb == "is" else re.search)(pattern, code)
        if not code or bool(found) == (verb == "lacks"):
            faults.append(f"expected: {verb} {pattern}")
    return faults + [f"found: {code[:2000]}"] if faults else []


def check_shapes(compiler: str, folder: Path) -> Iterator[Result]:
    source = HERE / "shapes.ml"
    checks = CHECK.findall(source.read_text())
    faults: dict[str, list[str]] = {name: [] for _, name in checks}
    for flags in VARIANTS:
        dump = folder / "specialised.s"
        dump.unlink(missing_ok=True)
        answers = run([build(compiler, source, folder, flags)], folder, OXRT_JIT_ASSEMBLY=str(dump))
        codes = dump.read_text().split('.file\t"program"')[1:]
        for (expectations, name), code, answer in zip(checks, codes, answers.splitlines(),
                                                      strict=True):
            wrong = unmet(expectations, instructions(code)) + [answer] * (answer != "same")
            faults[name] += [f"{' '.join(flags)}: {fault}" for fault in wrong]
    yield from faults.items()


def check_memory(compiler: str, folder: Path, count: int) -> Result:
    printed = run([build(compiler, HERE / "memory.ml", folder, []), str(count)], folder)
    peaks = [int(word) for word in printed.split()]
    print(f"# resident kB, at most, in each quarter of {count} specialisations: {peaks}")
    return "memory stays flat", [printed] * (peaks[-1] - peaks[1] > MOST_GROWTH_KB)


def check_linking(compiler: str, folder: Path) -> Result:
    faults = []
    for function, is_wanted in (("Jtrt.this_is_the_right_time", True), ("Fun.id", False)):
        source = folder / "linked.ml"
        source.write_text(f"let () = print_int ({function} (fun x -> x * 3) 2)")
        program = Path(build(compiler, source, folder, [])).read_bytes()
        # The image starts with the names of the IR's operations.
        for mark in (b"LLVM", b"oxrt_jit_", b"shift_right_logical equal"):
            if (mark in program) != is_wanted:
                faults.append(f"with {function}, {mark!r} is {'missing' if is_wanted else 'there'}")
    return "only a program that calls Jtrt has IR and LLVM", faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler")
    parser.add_argument("--specialisations", type=int, default=1200, help="for the memory check")
    options = parser.parse_args()
    compiler = os.path.abspath(options.compiler)
    with tempfile.TemporaryDirectory(prefix="oxlab-test-") as name:
        results = [*check_shapes(compiler, Path(name)),
                   check_linking(compiler, Path(name)),
                   check_memory(compiler, Path(name), options.specialisations)]
    print(f"1..{len(results)}")
    for number, (title, faults) in enumerate(results, 1):
        print(f"{'not ok' if faults else 'ok'} {number} {title}", *faults, sep="\n#   ")
    return int(any(faults for _, faults in results))


if __name__ == "__main__":
    sys.exit(main())
