"""compare, history and bisect. The planted regressions are in counts, which no load can hide."""
import html
import json
import sqlite3
from contextlib import closing

from lab_case import HASTY, VARIANTS, LabCase, main, stored_row

PROGRAM = """\
let[@inline never] work i = Sys.opaque_identity (Array.make {words} i)
let () = for i = 1 to 1000 do ignore (work i) done; print_int {answer}
(* {remark} *)
"""

# No time can differ by this much, so only counts decide.
COUNTS_ONLY = ["--no-simulate", "--rounds=12", "--threshold=100000"]


def program(words: int, answer: int = 0, remark: str = "") -> str:
    return PROGRAM.format(words=words, answer=answer, remark=remark)


class Stored(LabCase):
    def compare(self, old: float, new: list[float], status: int, cpu: str = "Test") -> str:
        machine = {"cpu": "Test", "cpus": "2"}
        self.write_results("old", [stored_row("boxed-heap", old, heap_bytes=0)], machine=machine)
        row = stored_row("boxed-heap", 0, heap_bytes=0, wall_seconds=new, cpu_seconds=new)
        self.write_results("new", [row], machine=machine | {"cpu": cpu})
        return self.oxlab("compare", "old", "new/results.json", status=status)

    def test_each_verdict_has_its_exit_status(self) -> None:
        self.assertIn("No regression.", self.compare(0.1, [0.101] * 12, status=0))
        self.assertIn("Regression: cpu_seconds +49.2%", self.compare(0.1, [0.15] * 12, status=1))
        self.assertIn("Too noisy", self.compare(0.1, [0.05, 0.25] * 6, status=3))

    def test_the_few_rounds_of_a_sweep_are_enough(self) -> None:
        times = [0.1 + index / 10000 for index in range(8)]
        self.write_results("out", [stored_row(variant, 0, wall_seconds=times, cpu_seconds=times)
                                   for variant in VARIANTS])
        self.assertIn("No regression.", self.oxlab("compare", "out", "out"))

    def test_times_from_unlike_machines_are_not_compared(self) -> None:
        output = self.compare(0.1, [0.5] * 12, status=0, cpu="Other")
        self.assertIn("Times are not compared", output)

    def test_unlike_measurements_are_not_compared(self) -> None:
        self.write_results("old", [stored_row("boxed-heap", 0.1)])
        self.write_results("new", [stored_row("boxed-heap", 0.2, size=2000)])
        self.assertIn("in common", self.oxlab("compare", "old", "new", status=2))

    def test_other_arguments_and_variables_are_pointed_out(self) -> None:
        self.write("w/workload.yaml", "run: ['true']")
        self.oxlab("sweep", "w", "--out=old", *HASTY, "--", "1")
        self.oxlab("sweep", "w", "--out=new", "--env=A=b", *HASTY, "--", "2")
        output = self.oxlab("compare", "old", "new", status=3)
        self.assertIn("The arguments differ: the old side has `1`, the new `2`.", output)
        self.assertIn("The variables differ", output)


class Files(LabCase):
    def compare(self, new: str, *options: str, status: int) -> str:
        self.write("old.ml", program(99))
        self.write("new.ml", new)
        return self.oxlab("compare", "old.ml", "new.ml", *COUNTS_ONLY, *options, status=status)

    def test_equal_programs_pass(self) -> None:
        self.assertNotIn("Code changed", self.compare(program(99, remark="Edited."), status=0))

    def test_one_more_word_is_caught_and_its_function_named(self) -> None:
        output = self.compare(program(100), status=1)
        self.assertRegex(output, r"Regression: \w+_bytes \+(0\.9|1\.0)%")
        self.assertIn("Code changed in New.work.", output)

    def test_a_different_answer_is_an_error_unless_allowed(self) -> None:
        self.assertIn("different answers", self.compare(program(99, answer=1), status=2))
        self.compare(program(99, answer=1), "--any-answer", status=0)

    def test_a_side_that_does_not_build_is_an_error(self) -> None:
        self.assertIn("the new side is build-failed", self.compare("let = ", status=2))


class Revisions(LabCase):
    def commit_all(self, sources: list[str]) -> list[str]:
        self.git("init", "--quiet")
        hashes = []
        for number, source in enumerate(sources):
            self.write("main.ml", f"{source}(* Version {number}. *)")
            self.git("add", "main.ml")
            self.git("commit", "--quiet", "-m", f"Version {number}'s <change>")
            hashes.append(self.git("rev-parse", "HEAD"))
        return hashes

    def test_history_and_bisect_name_the_planted_step(self) -> None:
        spike = [program(300)]
        hashes = self.commit_all([program(99)] * 5 + spike + [program(99)] * 12
                                 + [program(109)] * 12)
        history = self.oxlab("history", "--record=HEAD", "--metric=heap_bytes", "--out=plots",
                             "--rounds=1", "--no-simulate")
        self.assertEqual(history.count("Step:"), 1, history)
        self.assertIn(f"at {hashes[18][:10]} Version 18's <change>", history)
        self.assertIn(hashes[18][:7], next((self.folder / "plots").glob("*.svg")).read_text())
        self.assertIn(f"The first bad commit is:\n{hashes[18]}",
                      self.oxlab("bisect", hashes[0], "HEAD", *COUNTS_ONLY))

    def test_bisect_passes_over_commits_that_do_not_build(self) -> None:
        hashes = self.commit_all([program(99), program(99), "let = ", program(109), program(109)])
        self.assertIn(f"is among:\n{hashes[2]} Version 2's <change>\n{hashes[3]}",
                      self.oxlab("bisect", hashes[0], "HEAD", *COUNTS_ONLY))

    def test_comparing_revisions_leaves_the_checkout_alone(self) -> None:
        self.commit_all([program(99), program(109)])
        edited = self.write("main.ml", program(50))
        before = self.git("status", "--porcelain=v2", "--branch")
        self.oxlab("compare", "HEAD~1", "HEAD", *COUNTS_ONLY, status=1)
        self.assertIn("is better", self.oxlab("compare", "HEAD", "main.ml", *COUNTS_ONLY))
        self.assertEqual(self.git("status", "--porcelain=v2", "--branch"), before)
        self.assertEqual(edited.read_text(), program(50))

    def test_a_sweep_joins_the_history_only_when_committed(self) -> None:
        self.commit_all([program(99)])
        sweep = ["sweep", "main.ml", "--history=h.db", "--variants=boxed-heap", *HASTY]
        self.oxlab(*sweep)
        self.assertRegex(self.oxlab("history", "--history=h.db"), r"heap_bytes +1 +80\d kB")
        self.write("main.ml", program(50))
        self.assertIn("changes committed", self.oxlab(*sweep, status=2))

    def test_names_stay_text_in_a_history_and_other_arguments_stay_apart(self) -> None:
        name = "x'); DROP TABLE points; -- `é` \"%_\" <b>"
        self.write("workload.yaml", json.dumps({"name": name, "run": ["true"]}))
        self.commit_all([""])
        for arguments in ["", "-- 2"]:
            self.oxlab("sweep", ".", "--history=h.db", *HASTY, *arguments.split())
        history = self.oxlab("history", "--history=h.db", "--metric=wall_seconds", "--out=plots")
        for title in [f"{name}, custom build", f"{name} (-- 2), custom build"]:
            self.assertIn(title, history)
            self.assertTrue(any(title in html.unescape(plot.read_text())
                                for plot in (self.folder / "plots").glob("*.svg")))

    def test_a_history_of_another_schema_is_refused(self) -> None:
        with closing(sqlite3.connect(self.folder / "oxlab-history.db")) as database:
            database.executescript("CREATE TABLE other (x); PRAGMA user_version = 2")
        self.assertIn("schema version 1", self.oxlab("history", status=2))


if __name__ == "__main__":
    main()
