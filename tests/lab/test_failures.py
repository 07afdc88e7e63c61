"""Variants that fail, and sweeps that are interrupted."""
import os
import signal
import subprocess
from pathlib import Path

from lab_case import HASTY, OXLAB, LabCase, main, wait_until

# Stands in for oxopt. A "source" has a line of shell for each variant, which becomes the program.
FAKE_COMPILER = r"""#!/bin/sh
[ "$1" = -version ] && exit
for program; do :; done
body=$(sed -n "s/^${1#*=}-${2#*=}: //p" main.ml)
[ -n "$body" ] || { echo "Error: no such variant" >&2; exit 2; }
printf '#!/bin/sh\n%s\n' "$body" > "$program"
chmod +x "$program"
"""


def is_running(pid: str) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Failures(LabCase):
    def sweep(self, source: str, *options: str, status: int) -> str:
        self.write("fake", FAKE_COMPILER).chmod(0o755)
        self.write("main.ml", source)
        return self.oxlab("sweep", "main.ml", "--oxopt=./fake", *HASTY, *options, status=status)

    def test_each_failure_is_shown_as_what_it_is_and_the_rest_goes_on(self) -> None:
        output = self.sweep("boxed-stack: kill -SEGV $$\nunboxed-heap: sleep 600\n"
                            "unboxed-stack: echo 42\n", "--timeout=3", status=1)
        rows = self.rows()
        self.assertEqual([row["status"] for row in rows.values()],
                         ["build-failed", "crashed", "timed-out", "ok"])
        self.assertEqual([("wall_seconds" in row) for row in rows.values()],
                         [False, False, False, True])
        report = (self.folder / "oxlab-out/report.html").read_text()
        for words in ["3 of 4 variants failed", "Error: no such variant", "Segmentation fault",
                      "still running after 3 s"]:
            self.assertIn(words, output)
            self.assertIn(words, report)

    def test_the_odd_answer_out_is_the_wrong_one(self) -> None:
        self.sweep("boxed-heap: echo 41\nboxed-stack: echo 42\nunboxed-heap: echo 42\n"
                   "unboxed-stack: echo 42\n", status=1)
        row = self.rows()["boxed-heap"]
        self.assertEqual(row["status"], "wrong-answer")
        self.assertEqual(row["detail"], 'line 1 is "41", but other variants print "42"')
        self.assertNotIn("counters", row)

    def test_a_setting_has_its_own_variables(self) -> None:
        self.sweep("boxed-heap: echo $SHARED $OWN\n", "--variants=boxed-heap", "--env=SHARED=a",
                   "--with=other=OWN=b", status=1)
        self.assertEqual(self.rows()["boxed-heap"]["detail"],
                         'line 1 is "a b", but other variants print "a"')

    def test_the_expected_answer_overrules_agreement(self) -> None:
        self.write("w/workload.yaml", "run: [echo, '41']\nexpected: answer.txt\n")
        self.write("w/answer.txt", "42\n")
        self.assertIn('line 1 is "41", but answer.txt has "42"',
                      self.oxlab("sweep", "w", *HASTY, status=1))

    def test_endless_output_is_cut_off(self) -> None:
        self.write("w/workload.yaml", "run: ['yes']\n")
        self.assertIn("printed over 64 MiB", self.oxlab("sweep", "w", *HASTY, status=1))

    def test_what_was_not_measured_is_absent(self) -> None:
        self.write("w/workload.yaml", "build: echo made > file\nrun: [cat, file]\n")
        self.oxlab("sweep", "w", *HASTY)
        self.assertFalse({"heap_bytes", "kernel_seconds", "size"} & self.rows()["build"].keys())

    def start_stuck_sweep(self) -> tuple[subprocess.Popen[bytes], str]:
        """Finish one workload and stick in the next. Return the lab, and its grandchild's id."""
        self.write("first/workload.yaml", "run: ['true']\n")
        self.write("stuck/workload.yaml", "run: [sh, -c, 'sleep 600 & echo $! >p; mv p pid; wait']")
        lab = subprocess.Popen([str(OXLAB), "sweep", "first", "stuck", *HASTY], cwd=self.folder,
                               stderr=subprocess.DEVNULL)
        self.addCleanup(lab.wait)
        self.addCleanup(lab.terminate)
        pid = self.folder / "stuck/pid"
        wait_until(lambda: pid.exists() or lab.poll() is not None, "the second workload starts")
        return lab, pid.read_text().strip()

    def test_an_interrupt_leaves_no_child_and_keeps_finished_results(self) -> None:
        unrelated = self.write("oxlab-out/plots/mine.txt", "mine")
        lab, sleeper = self.start_stuck_sweep()
        lab.send_signal(signal.SIGINT)
        self.assertEqual(lab.wait(), 130)
        wait_until(lambda: not is_running(sleeper), "the grandchild ends")
        self.assertEqual([row["workload"] for row in self.results()["results"]], ["first"])
        self.assertEqual(unrelated.read_text(), "mine")

    def test_two_sweeps_cannot_share_a_folder(self) -> None:
        self.start_stuck_sweep()
        self.assertIn("another sweep is writing", self.oxlab("sweep", "first", status=2))


class TemporaryFiles(LabCase):
    """The build makes a temporary file, and then waits until the test lets it go on."""

    def setUp(self) -> None:
        super().setUp()
        self.write("w/workload.yaml", "run: ['true']\n"
                   "build: mktemp && touch started && until [ -e go ]; do sleep 0.05; done\n")
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()

    def start(self, *prefix: str) -> subprocess.Popen[bytes]:
        started = self.folder / "w/started"
        started.unlink(missing_ok=True)
        lab = self.enterContext(subprocess.Popen(
            [*prefix, OXLAB, "sweep", "w", *HASTY], cwd=self.folder, stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            env=os.environ | {"TMPDIR": str(self.temporary)}))
        self.addCleanup(lab.terminate)
        wait_until(lambda: started.exists() or lab.poll() is not None, "the build starts")
        self.assertTrue(list(self.temporary.iterdir()))
        return lab

    def assert_ends_tidily(self, lab: subprocess.Popen[bytes], status: int) -> None:
        self.assertEqual((lab.wait(), list(self.temporary.iterdir())), (status, []))

    def test_a_signal_leaves_none(self) -> None:
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            lab = self.start("env", "--default-signal")
            lab.send_signal(number)
            self.assert_ends_tidily(lab, 128 + number)

    def test_a_closed_pipe_leaves_none(self) -> None:
        lab = self.start()
        assert lab.stdout
        lab.stdout.close()
        self.write("w/go", "")
        self.assert_ends_tidily(lab, 128 + signal.SIGPIPE)

    def test_a_sweep_under_nohup_outlives_a_hang_up_and_leaves_none(self) -> None:
        lab = self.start("nohup")
        lab.send_signal(signal.SIGHUP)
        self.write("w/go", "")
        self.assert_ends_tidily(lab, 0)

    def test_an_error_leaves_none(self) -> None:
        self.write("w/workload.yaml", "run: ['true']\nbuild: mktemp && false\n")
        self.run_command("env", f"TMPDIR={self.temporary}", OXLAB, "sweep", "w", *HASTY, status=1)
        self.assertEqual(list(self.temporary.iterdir()), [])


if __name__ == "__main__":
    main()
