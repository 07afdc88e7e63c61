"""What one sweep takes over from the last: builds, and measurements if it was interrupted."""
import shutil
import signal

from lab_case import BUILD, HASTY, OXLAB, LabCase, main

# It notes each run, and kills the lab once, when it reaches size 2. The lab is its parent.
STEP = 'echo $1 >> runs; if [ $1 = 2 ] && [ ! -e killed ]; then touch killed; kill -9 $PPID; fi\n'
RUNS_OF_A_SIZE = 3  # For its answer, for its memory, and one timed round.


class Builds(LabCase):
    def is_cached(self, *options: str) -> bool:
        return "1 of 1 executables were cached" in self.oxlab(
            "sweep", "main.ml", "--variants=boxed-heap", "--flags=-O0", *HASTY, *options)

    def setUp(self) -> None:
        super().setUp()
        self.write("main.ml", "let () = print_int (List.length (Data.items ()))")
        self.write("data.ml", "let items () = [Sys.argv]")

    def test_a_build_is_reused_until_its_sources_or_flags_change(self) -> None:
        self.assertFalse(self.is_cached())
        built, answer = self.results()["workloads"], self.rows()["boxed-heap"]["answer_hash"]
        (self.folder / "data.ml").touch()
        self.assertTrue(self.is_cached())
        self.assertEqual(self.results()["workloads"], built)
        self.write("data.ml", "let items () = []")
        self.assertFalse(self.is_cached())
        self.assertNotEqual(self.rows()["boxed-heap"]["answer_hash"], answer)
        self.assertFalse(self.is_cached("--fresh"))
        self.assertFalse(self.is_cached("--flags=-O0 -unsafe"))

    def test_a_change_to_the_compiler_or_its_library_is_noticed(self) -> None:
        home = shutil.copytree(BUILD / "compiler/lib/oxlab", self.folder / "ox/lib/oxlab")
        (self.folder / "ox/bin").mkdir()
        compiler = self.folder / "ox/bin/oxopt"
        shutil.copy(BUILD / "compiler/driver/oxopt", compiler)
        self.is_cached(f"--oxopt={compiler}")
        for changed in [compiler, home / "stdlib/list.ml"]:
            self.assertTrue(self.is_cached(f"--oxopt={compiler}"))
            with changed.open("a") as file:
                file.write("\n")
            self.assertFalse(self.is_cached(f"--oxopt={compiler}"))

    def test_a_build_with_unknown_inputs_is_not_cached(self) -> None:
        script = self.write("wrapper", f'#!/bin/sh\nexec "{BUILD}/compiler/driver/oxopt" "$@"\n')
        script.chmod(0o755)
        for option in ["--oxopt=./wrapper", "--flags=-O0 -cclib -lm"]:
            self.is_cached(option)
            self.assertFalse((self.folder / "oxlab-out/cache/builds").exists())


class Resuming(LabCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("w/workload.yaml", "run: [sh, step.sh]\nargs: ['{size}']\nsizes: [1, 2]\n")
        self.write("w/step.sh", STEP)
        self.run_command("env", f"TMPDIR={self.folder}", OXLAB, "sweep", "w", *HASTY,
                         status=-signal.SIGKILL)

    def sizes_run(self, *options: str) -> list[str]:
        runs = self.write("w/runs", "")
        self.oxlab("sweep", "w", *HASTY, *options)
        return runs.read_text().split()

    def assert_starts_again(self, *options: str) -> None:
        self.assertEqual(set(self.sizes_run(*options)), {"1", "2"})

    def test_a_killed_sweep_resumes_and_a_finished_one_does_not(self) -> None:
        self.assertEqual(self.sizes_run(), ["2"] * RUNS_OF_A_SIZE)
        self.assertEqual([(row["size"], len(row["wall_seconds"]))
                          for row in self.results()["results"]], [(1, 1), (2, 1)])
        self.assert_starts_again()

    def test_a_changed_program_starts_again(self) -> None:
        self.write("w/step.sh", STEP + "echo more")
        self.assert_starts_again()

    def test_a_changed_environment_starts_again(self) -> None:
        self.assert_starts_again("--env=A=1")

    def test_a_changed_method_starts_again(self) -> None:
        self.assert_starts_again("--rounds=2")

    def test_a_fresh_sweep_starts_again(self) -> None:
        self.assert_starts_again("--fresh")


if __name__ == "__main__":
    main()
