"""Stored results under kills, full disks and rivals, and a lab that lacks what it needs."""
import os
import random
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

from lab_case import HASTY, OXLAB, LabCase, main, namespace_command

SWEEP = ["sweep", "a", "b", *HASTY]

# Sweeps once, fills the disk, sweeps again, and copies out what is left.
FULL_DISK = """
mount -t tmpfs -o size=1m tmpfs disk || exit
"$@" --out disk/out --history disk/h.db && cp disk/out/results.json before.json || exit
cat /dev/zero > disk/filler
"$@" --out disk/out --history disk/h.db; echo "sweep: $?"
"$@" --out elsewhere --history disk/h.db; echo "history: $?"
cp -r disk/out disk/h.db .
"""


class Durability(LabCase):
    def setUp(self) -> None:
        super().setUp()
        for name in "ab":
            self.write(f"{name}/workload.yaml", "run: ['true']\n")
        self.git("init", "--quiet")
        self.git("add", ".")
        self.git("commit", "--quiet", "-m", "Start")

    def start(self, *options: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen([OXLAB, *SWEEP, "--history=h.db", *options], cwd=self.folder,
                                env=os.environ | {"TMPDIR": str(self.folder)},
                                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def sweeps_in_history(self) -> int:
        """Each sweep adds the wall and CPU time of two workloads, or nothing."""
        with closing(sqlite3.connect(self.folder / "h.db")) as database:
            self.assertEqual(database.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
            count: int = database.execute("SELECT count(*) FROM points").fetchone()[0]
        counters = self.results("out")["results"][0].get("counters", {})
        per_sweep = 6 if "instructions" in counters else 4
        self.assertEqual(count % per_sweep, 0)
        return count // per_sweep

    def test_a_kill_at_any_moment_loses_nothing(self) -> None:
        start = time.monotonic()
        self.assertEqual(self.start("--out=out").wait(), 0)
        whole, stored, moments = time.monotonic() - start, 1, random.Random(1)
        mine = self.write("out/cache/unfinished/mine.txt", "mine")
        for _ in range(int(os.environ.get("OXLAB_KILLS", 20))):
            with self.start("--out=out") as lab:
                time.sleep(moments.uniform(0, whole))
                lab.kill()
            self.assertEqual([row["workload"] for row in self.results("out")["results"]],
                             ["a", "b"])
            self.assertIn(self.sweeps_in_history(), [stored, stored + 1])
            stored = self.sweeps_in_history()
        self.assertEqual(self.start("--out=out").wait(), 0)
        self.assertEqual(mine.read_text(), "mine")

    def test_sweeps_at_once_all_join_one_history(self) -> None:
        labs = [self.start(f"--out=out{suffix}") for suffix in ["", "2", "3", "4"]]
        self.assertEqual([lab.wait() for lab in labs], [0] * 4)
        self.assertEqual(self.sweeps_in_history(), 4)

    def test_a_full_disk_is_named_and_loses_nothing(self) -> None:
        (self.folder / "disk").mkdir()
        output = self.run_command(*namespace_command("--mount"), "sh", "-c", FULL_DISK, "sh",
                                  OXLAB, *SWEEP)
        for words in ["sweep: 2", "No space left on device; free some space",
                      "history: 2", "disk is full"]:
            self.assertIn(words, output)
        self.assertEqual((self.folder / "out/results.json").read_text(),
                         (self.folder / "before.json").read_text())
        self.assertEqual(list((self.folder / "out").rglob("*.part")), [])
        self.assertEqual(self.sweeps_in_history(), 1)
        self.assertEqual(len(self.results("elsewhere")["results"]), 2)

    def test_a_read_only_folder_is_refused_before_any_work(self) -> None:
        (self.folder / "disk").mkdir()
        output = self.run_command(*namespace_command("--mount"), "sh", "-c",
                                  'mount -t tmpfs -o ro tmpfs disk && "$@"', "sh",
                                  OXLAB, *SWEEP, "--out=disk", status=2)
        self.assertIn("Read-only file system; choose another folder with --out", output)
        self.assertNotIn("timing", output)


class MissingTools(LabCase):
    def without(self, missing: str, *arguments: str, status: int) -> str:
        folder = self.folder / f"without-{missing}"
        folder.mkdir()
        for tool in {"hyperfine", "gnuplot", "time", "valgrind", "true"} - {missing}:
            (folder / tool).symlink_to(str(shutil.which(tool)))
        self.write("w/workload.yaml", "run: ['true']\n")
        return self.run_command("env", f"PATH={folder}", OXLAB, *arguments, status=status)

    def test_a_missing_tool_is_named_with_its_package_before_any_work(self) -> None:
        for tool, package in [("hyperfine", "hyperfine"), ("gnuplot", "gnuplot-nox"),
                              ("time", "time")]:
            output = self.without(tool, "sweep", "w", status=2)
            self.assertRegex(output, f"{tool} is not installed.*install the package {package}\n")
            self.assertNotIn("timing", output)
        self.assertIn("package git", self.without("git", "compare", "HEAD~1", "HEAD", status=2))
        self.assertIn("package slurm-client", self.without("sbatch", "sweep", "w", "--slurm",
                                                           status=2))

    def test_a_sweep_goes_on_without_valgrind(self) -> None:
        if "ok  instructions" in self.oxlab("doctor"):
            self.skipTest("hardware counters make valgrind needless")
        self.assertIn("install the package valgrind",
                      self.without("valgrind", "sweep", "w", "--rounds=1", status=0))


if __name__ == "__main__":
    main()
