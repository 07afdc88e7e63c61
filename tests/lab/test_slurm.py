"""Sweeps as job arrays, on a real one-node Slurm."""
import os
import shutil
import unittest
from pathlib import Path

from lab_case import HASTY, OXLAB, LabCase, main, namespace_command

SLURM_PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"
ARGUMENT = "it's `a` 100% $HOME"

# Interrupts the lab once its task has started, and waits for Slurm to have no job.
INTERRUPT = """
"$0" sweep stuck --slurm & lab=$!
until [ -e stuck/started ]; do kill -0 $lab || exit; sleep 0.2; done
kill $lab; wait $lab; echo "status $?"
for _ in $(seq 60); do [ -z "$(squeue --noheader)" ] && break; sleep 1; done
squeue --noheader --states=all --format=%T
"""


@unittest.skipUnless(all(shutil.which(tool, path=SLURM_PATH)
                         for tool in ["slurmctld", "slurmd", "sbatch", "ip"]),
                     "slurmctld, slurmd, slurm-client or iproute2 is not installed")
@unittest.skipUnless(os.geteuid() == 0, "slurmd needs root to start a job")
class Slurm(LabCase):
    def with_slurm(self, *command: str | Path, status: int = 0) -> str:
        unshare = namespace_command("--net", "--uts", "--pid", "--kill-child", "--mount-proc")
        return self.run_command(*unshare, Path(__file__).resolve().with_name("with_slurm.sh"),
                                *command, status=status)

    def test_each_workload_is_a_task_and_the_results_are_merged(self) -> None:
        self.write("good/workload.yaml",
                   """run: [sh, -c, 'echo "$SLURM_ARRAY_TASK_ID $SLURM_JOB_PARTITION $0" >seen']""")
        self.write("bad/workload.yaml", "run: ['false']")
        self.with_slurm(OXLAB, "sweep", "bad", "good", "--slurm", "--sbatch=--partition=lab",
                        "--out=my out", *HASTY, "--", ARGUMENT, status=1)
        self.assertEqual([(row["workload"], row["status"])
                          for row in self.results("my out")["results"]],
                         [("bad", "crashed"), ("good", "ok")])
        self.assertEqual((self.folder / "good/seen").read_text(), f"2 lab {ARGUMENT}\n")
        self.assertTrue((self.folder / "my out/report.html").exists())

    def test_an_interrupt_cancels_the_job(self) -> None:
        self.write("stuck/workload.yaml", "run: [sh, -c, 'touch started; sleep 600']")
        self.assertIn("status 143\nCANCELLED\n", self.with_slurm("sh", "-c", INTERRUPT, OXLAB))

    def test_a_refused_job_gives_the_reason(self) -> None:
        self.assertIn("invalid partition", self.with_slurm(
            OXLAB, "sweep", "pi", "--slurm", "--sbatch=--partition=absent", status=2))


if __name__ == "__main__":
    main()
