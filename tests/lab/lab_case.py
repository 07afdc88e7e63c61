"""What the lab's tests share. OXLAB_BUILD names the build folder; the default is build/."""
import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OXLAB_BUILD", ROOT / "build")).resolve()
OXLAB = BUILD / "harness/oxlab"
VARIANTS = ["boxed-heap", "boxed-stack", "unboxed-heap", "unboxed-stack"]

# For tests that need results, but no good ones.
HASTY = ["--rounds=1", "--no-simulate", "--no-sites"]

Json = dict[str, Any]


class LabCase(unittest.TestCase):
    """Each test works in an empty folder of its own."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="oxlab-test-")))

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run_command(self, *command: str | Path, status: int = 0) -> str:
        """Return its output, followed by its errors."""
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def oxlab(self, *arguments: str | Path, status: int = 0) -> str:
        return self.run_command(OXLAB, *arguments, status=status)

    def git(self, *arguments: str) -> str:
        return self.run_command("git", "-c", "user.name=Test", "-c", "user.email=test@example.org",
                                "-c", "commit.gpgsign=false", *arguments).strip()

    def results(self, out: str = "oxlab-out") -> Json:
        results: Json = json.loads((self.folder / out / "results.json").read_text())
        return results

    def rows(self, out: str = "oxlab-out") -> dict[str, Json]:
        """The rows of a sweep of one setting, by variant."""
        return {row["variant"]: row for row in self.results(out)["results"]}

    def write_results(self, out: str, rows: list[Json], **more: Any) -> None:
        self.write(f"{out}/results.json", json.dumps({"format": 1, "results": rows, **more}))


def stored_row(variant: str, seconds: float, **more: Any) -> Json:
    """A row whose twelve times are within 1.1% of `seconds`."""
    times = [seconds * (1 + index / 1000) for index in range(12)]
    return {"workload": "pi", "toolchain": "oxopt", "variant": variant, "size": 1000, "threads": 1,
            "wall_seconds": times, "cpu_seconds": times, **more}


def namespace_command(*kinds: str) -> list[str]:
    """The words that run a command in new namespaces. Skips the test where that is not allowed."""
    command = ["unshare", *([] if os.geteuid() == 0 else ["--map-root-user"]), *kinds]
    if subprocess.run([*command, "true"], capture_output=True, check=False).returncode != 0:
        raise unittest.SkipTest("this machine does not allow new namespaces")
    return command


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.05)


def main() -> None:
    """Run the script's tests, or those named as arguments, and print in TAP."""
    module = sys.modules["__main__"]
    suites = unittest.defaultTestLoader.loadTestsFromModule(module)
    tests = [test for suite in suites if isinstance(suite, unittest.TestSuite) for test in suite
             if isinstance(test, unittest.TestCase)
             and all(word in test.id() for word in sys.argv[1:])]
    print(f"1..{len(tests)}")
    for number, test in enumerate(tests, 1):
        result = unittest.TestResult()
        test.run(result)
        skip = "".join(f" # SKIP {reason}" for _, reason in result.skipped)
        name = test.id().rpartition(".test_")[2]
        print("ok" if result.wasSuccessful() else "not ok", number, name + skip, flush=True)
        for case, trace in result.failures + result.errors:
            print(f"# {case}", *trace.splitlines(), sep="\n# ")
