"""Measures how often `oxlab compare` is right on this machine. It is run by hand, not as a test.

The two sides have different names, so that their executables always differ.
"""
import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from lab_case import OXLAB

# `chase` runs the same instructions for any mask, but a wide one makes it miss the cache.
PROGRAM = """\
let table = Array.make (1 lsl 21) 1

let[@inline never] mix turns =
  let x = ref 1 in
  for i = 1 to turns do
    {extra}x := (!x * 25214903917 + i) lxor (!x lsr 17)
  done;
  !x

let[@inline never] chase mask =
  let at = ref 0 and sum = ref 0 in
  for _ = 1 to {loads} do
    let step = table.(!at land mask) in
    at := !at * 1664525 + 1013904222 + step;
    sum := !sum + step
  done;
  !sum

let () =
  ignore (Sys.opaque_identity (mix (Sys.opaque_identity {turns})));
  print_int (chase (Sys.opaque_identity {mask}))
"""

LOAD = "data = bytearray(1 << 26)\nwhile True: data.reverse()"


def write_sides(folder: Path, case: str, turns: int, loads: int) -> None:
    old = {"turns": turns, "loads": loads, "mask": 1023, "extra": ""}
    changes: dict[str, dict[str, object]] = {
        "identical": {},
        "more-work": {"turns": turns * 105 // 100},
        "cache-misses": {"mask": 2**21 - 1},
        "allocation": {"extra": "ignore (Sys.opaque_identity (ref i)); "},
    }
    (folder / "old.ml").write_text(PROGRAM.format_map(old))
    (folder / "new.ml").write_text(PROGRAM.format_map(old | changes[case]))


def compare(folder: Path) -> tuple[int, float, float]:
    """Return the exit status, the seconds taken and the change in CPU time, in percent."""
    start = time.monotonic()
    done = subprocess.run([OXLAB, "compare", "old.ml", "new.ml"], cwd=folder, text=True,
                          capture_output=True, check=False)
    seconds = time.monotonic() - start
    times = re.search(r"cpu_seconds +(\S+ \S+) +\S+ \S+ +(\S+)%", done.stdout)
    if not times:
        sys.exit(done.stdout + done.stderr)
    print(f"exit {done.returncode} in {seconds:.1f} s, load {os.getloadavg()[0]:.1f}: "
          f"{times[1]} {times[2]}%", flush=True)
    return done.returncode, seconds, float(times[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=["identical", "more-work", "cache-misses", "allocation"])
    parser.add_argument("--count", type=int, default=100, help="comparisons")
    parser.add_argument("--load", type=int, default=0, help="processes that churn memory meanwhile")
    parser.add_argument("--turns", type=int, default=49_000_000, help="choose it for 100 ms")
    parser.add_argument("--loads", type=int, default=34_000, help="choose it for a change of 5%%")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        write_sides(folder, options.case, options.turns, options.loads)
        for _ in range(options.load):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", LOAD])).kill)
        statuses, seconds, changes = zip(*(compare(folder) for _ in range(options.count)))
    print(f"Exit statuses {dict(Counter(statuses))}; median {statistics.median(seconds):.1f} s, "
          f"longest {max(seconds):.1f} s; median change {statistics.median(changes):+.1f}%")


if __name__ == "__main__":
    main()
