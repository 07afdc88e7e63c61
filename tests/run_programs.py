#!/usr/bin/env python3
"""Compile and run test programs, whose format is in cases/README.md.

A program that must be accepted is built in the four variants, each of which runs plainly and under
collector stress, and once more at -O0. Results are printed in the Test Anything Protocol.
"""
import argparse
import difflib
import fnmatch
import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

TESTS = Path(__file__).resolve().parent
JOBS = 2
TIMEOUT_SECONDS = 120
PLAIN: dict[str, str] = {}
STRESS = {"OXRT_STRESS": "1"}
VARIANTS = [
    [f"--repr={representation}", f"--alloc={placement}"]
    for representation in ("boxed", "unboxed")
    for placement in ("heap", "stack")
]
SOURCE_SUFFIXES = {".ml", ".mli", ".c", ".h"}
REJECT_MARKER = re.compile(r"\(\* REJECT (\S+) \*\)")
EXIT_MARKER = re.compile(r"\(\* EXIT (\d+) \*\)")
ERROR_PLACE = re.compile(r'^File "(.*?)", lines? (\d+)(?:-(\d+))?', re.MULTILINE)


class Failure(Exception):
    """A test program did not do what its files say."""


@dataclass(frozen=True)
class Rejection:
    file: str
    line: int
    words: str


@dataclass(frozen=True)
class Build:
    flags: list[str]
    environments: list[dict[str, str]]


def read(path: Path) -> str:
    """Latin-1 maps each byte to one character, so any file survives unchanged."""
    return path.read_bytes().decode("latin-1")


class Program:
    """One file, or a folder with a main.ml."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = os.path.relpath(path, TESTS)
        self.main = "main.ml" if path.is_dir() else path.name
        self.expected = path / "expected" if path.is_dir() else path.with_suffix(".expected")
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        self.sources = {file.name: read(file) for file in files if file.suffix in SOURCE_SUFFIXES}

    def rejections(self) -> list[Rejection]:
        return [Rejection(file, text[:marker.start()].count("\n") + 1, marker[1])
                for file, text in self.sources.items() for marker in REJECT_MARKER.finditer(text)]

    def exit_status(self) -> int:
        marker = EXIT_MARKER.search("".join(self.sources.values()))
        return int(marker[1]) if marker else 0

    def copy_to(self, folder: Path) -> None:
        """Markers stay behind, or the source excerpt in an error would hold the wanted word."""
        for file, text in self.sources.items():
            (folder / file).write_bytes(REJECT_MARKER.sub("", text).encode("latin-1"))

    def inputs(self) -> list[str]:
        return [self.main] + [file for file in self.sources if file.endswith(".c")]


def find_programs(path: Path) -> Iterator[Program]:
    if path.suffix == ".ml" or (path / "main.ml").is_file():
        yield Program(path)
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            yield from find_programs(child)


def execute(command: list[str], folder: Path, environment: dict[str, str]) -> tuple[int, str, str]:
    try:
        done = subprocess.run(command, cwd=folder, env=os.environ | environment, check=False,
                              stdin=subprocess.DEVNULL, capture_output=True,
                              timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired as timeout:
        raise Failure(f"{command[0]} ran for over {TIMEOUT_SECONDS} s") from timeout
    return done.returncode, done.stdout.decode("latin-1"), done.stderr.decode("latin-1")


def check_error(heading: str, message: str, wanted: Rejection) -> None:
    # Places before the last one of the heading belong to warnings, or to earlier errors.
    places = ERROR_PLACE.findall(heading)[-1:] + ERROR_PLACE.findall(message)
    if not any(Path(file).name == wanted.file and int(first) <= wanted.line <= int(last or first)
               for file, first, last in places):
        raise Failure(f"the error does not cover {wanted.file} line {wanted.line}\n{message}")
    if not re.search(wanted.words, message.replace(wanted.file, ""), re.IGNORECASE):
        raise Failure(f"the error does not say {wanted.words}\n{message}")


def check_rejected(compiler: str, program: Program, wanted: list[Rejection], folder: Path) -> None:
    status, _, errors = execute([compiler, *program.inputs(), "-o", "program"], folder, PLAIN)
    pieces = errors.split("Error", 1 if len(wanted) == 1 else -1)
    if status != 2 or len(pieces) != len(wanted) + 1:
        raise Failure(f"wanted {len(wanted)} errors and status 2, got status {status}\n{errors}")
    for heading, message, rejection in zip(pieces, pieces[1:], wanted):
        check_error(heading, message, rejection)


def check_run(program: Program, folder: Path, environment: dict[str, str], label: str) -> None:
    status, output, errors = execute(["./program"], folder, environment)
    if status != program.exit_status():
        raise Failure(f"{label}: exit status {status}, wanted {program.exit_status()}\n{errors}")
    expected = read(program.expected)
    if output != expected:
        difference = difflib.unified_diff(expected.splitlines(True), output.splitlines(True),
                                          "expected", "output", n=1)
        raise Failure(f"{label}: wrong output\n" + "".join(itertools.islice(difference, 20)))


def check_accepted(compiler: str, program: Program, build: Build, folder: Path) -> None:
    command = [compiler, *build.flags, *program.inputs(), "-o", "program"]
    status, _, errors = execute(command, folder, PLAIN)
    if status != 0:
        raise Failure(f"{' '.join(build.flags)}: the compiler exited with {status}\n{errors}")
    for environment in build.environments:
        check_run(program, folder, environment, " ".join([*build.flags, *environment]))


def find_fault(compiler: str, program: Program, builds: list[Build]) -> str | None:
    with tempfile.TemporaryDirectory(prefix="oxlab-test-") as name:
        folder = Path(name)
        program.copy_to(folder)
        try:
            if rejections := program.rejections():
                check_rejected(compiler, program, rejections, folder)
            elif not program.expected.is_file():
                raise Failure("it has neither an expected output nor a REJECT marker")
            else:
                for build in builds:
                    check_accepted(compiler, program, build, folder)
        except Failure as failure:
            return str(failure)
    return None


def reason_to_skip(program: Program) -> str | None:
    for line in read(TESTS / "unsupported.txt").splitlines():
        pattern, _, reason = line.partition(" ")
        if not line.startswith("#") and fnmatch.fnmatch(program.name, pattern):
            return reason.strip()
    return None


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="programs, or folders of them",
                        default=[TESTS / "cases", TESTS / "programs"])
    parser.add_argument("--compiler", default=TESTS.parent / "build/compiler/driver/oxopt")
    parser.add_argument("--quick", action="store_true", help="build only the default variant")
    options = parser.parse_args()
    if not shutil.which(options.compiler):
        parser.error(f"there is no compiler at {options.compiler}")
    return options


def main() -> int:
    options = parse_options()
    compiler = os.path.abspath(shutil.which(options.compiler) or "")
    every_build = [Build(flags, [PLAIN, STRESS]) for flags in VARIANTS] + [Build(["-O0"], [PLAIN])]
    builds = [Build([], [PLAIN])] if options.quick else every_build
    programs = [program for path in options.paths for program in find_programs(path.resolve())]
    passed = failed = 0
    print(f"1..{len(programs)}")
    with ThreadPoolExecutor(JOBS) as pool:
        faults = {program: pool.submit(find_fault, compiler, program, builds)
                  for program in programs if not reason_to_skip(program)}
        for number, program in enumerate(programs, 1):
            if program not in faults:
                print(f"ok {number} {program.name} # SKIP {reason_to_skip(program)}")
            elif fault := faults[program].result():
                failed += 1
                print(f"not ok {number} {program.name}", *fault.splitlines()[:30], sep="\n#   ")
            else:
                passed += 1
                print(f"ok {number} {program.name}", flush=True)
    print(f"# {len(programs) - len(faults)} skipped\n# {passed} passed, {failed} failed")
    return 1 if failed or not programs else 0


if __name__ == "__main__":
    sys.exit(main())
