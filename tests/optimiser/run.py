#!/usr/bin/env python3
"""Check what the optimiser does to each program here. Results are printed in TAP.

A program takes a number of turns as its argument, and states its expectations in comments:
    (* FLAGS => heap N, region N *)    bytes for each turn, in a build with those flags
    (* FLAGS => asm NAME has REGEX *)  or `lacks`, of the instructions in that function
    (* FLAGS => ir has REGEX *)        or `lacks`, of the IR after the last pass
    (* FLAGS => says REGEX *)          of what the compiler prints
Every build of a program must print the same.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

EXPECTATION = re.compile(r"^\(\* (.*?) ?=> (.*) \*\)$", re.MULTILINE)
TURNS = (1000, 3000)


def run(command: list[str], folder: Path) -> str:
    environment = os.environ | {"OXRT_STATS": str(folder / "stats.json"), "OXRT_THREADS": "1"}
    return subprocess.run(command, cwd=folder, env=environment, check=True, text=True, timeout=120,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


def bytes_per_turn(folder: Path) -> str:
    stats = []
    for turns in TURNS:
        run(["./program", str(turns)], folder)
        stats.append(json.loads((folder / "stats.json").read_text()))
    # Rounding hides the few bytes by which the printed answers differ.
    heap, region = (round((stats[1][key] - stats[0][key]) / (TURNS[1] - TURNS[0]))
                    for key in ("heap_bytes", "region_bytes"))
    return f"heap {heap}, region {region}"


def instructions(folder: Path, name: str) -> str:
    assembly = (folder / "program.s").read_text()
    body = assembly.split(f"\n{name}:")[1].split(".Lfunc_end")[0]
    return "\n".join(" ".join(line.split()) for line in body.splitlines()
                     if re.match(r"\t[a-z]", line))


def find_fault(expectation: str, printed: str, folder: Path) -> str | None:
    if expectation.startswith("heap"):
        found = bytes_per_turn(folder)
        return None if found == expectation else found
    if expectation.startswith("says "):
        return None if re.search(expectation[len("says "):], printed) else printed
    subject, verb, pattern = re.split(r" (has|lacks) ", expectation, maxsplit=1)
    text = printed if subject == "ir" else instructions(folder, subject.split()[1])
    return None if text and bool(re.search(pattern, text, re.M)) == (verb == "has") else text


def check(compiler: str, source: Path) -> list[str]:
    faults, outputs = [], set()
    for flags, expectation in EXPECTATION.findall(source.read_text()):
        with tempfile.TemporaryDirectory(prefix="oxlab-test-") as name:
            folder = Path(name)
            dump = ["--dump-ir=keep-alive"] if expectation.startswith("ir ") else []
            printed = run([compiler, "--verify", "--cpu=x86-64-v3", "-S", *dump, *flags.split(),
                           str(source), "-o", "program"], folder)
            outputs.add(run(["./program", "100"], folder))
            fault = find_fault(expectation, printed, folder)
            if fault is not None:
                faults += [f"{flags} => {expectation}, but found:", *fault.splitlines()[:40]]
    return faults + ([] if len(outputs) == 1 else [f"{len(outputs)} different outputs"])


def main() -> int:
    sources = sorted(Path(__file__).resolve().parent.glob("*.ml"))
    print(f"1..{len(sources)}")
    failed = False
    for number, source in enumerate(sources, 1):
        faults = check(os.path.abspath(sys.argv[1]), source)
        print(f"{'not ok' if faults else 'ok'} {number} {source.stem}", *faults, sep="\n#   ")
        failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
