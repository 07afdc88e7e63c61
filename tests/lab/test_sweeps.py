"""Real sweeps, with the real compiler and tools. They assert counts, never times."""
import os
import re
import shutil
import unittest

from lab_case import BUILD, HASTY, ROOT, VARIANTS, Json, LabCase, main

PI_STEPS = 25 * 400_000
LASTING_TREE_BYTES = 32 * 2**17
START_UP_BYTES = 100_000


class Sweeps(LabCase):
    def heap_bytes(self, workload: str, *options: str) -> dict[str, int]:
        self.oxlab("sweep", workload, "--quick", "--no-limit", *HASTY, *options)
        return {variant: row["heap_bytes"] for variant, row in self.rows().items()}

    def code(self, variant: str, function: str) -> list[str]:
        builds = {build["variant"]: build for build in self.results()["workloads"][0]["builds"]}
        return [line.partition("\t")[2] for line in builds[variant]["functions"][function]]

    def assert_complete(self, row: Json) -> None:
        self.assertEqual(row["status"], "ok")
        self.assertNotIn("detail", row)
        for timing in ["wall_seconds", "cpu_seconds", "kernel_seconds"]:
            self.assertGreater(min(row[timing]), 0)
        self.assertGreater(row["peak_rss_bytes"], 0)
        self.assertGreater(row["counters"]["instructions"]["value"], 10**6)

    def test_the_quick_sweep_measures_everything(self) -> None:
        output = self.oxlab("sweep", "--quick", "--rounds=2")
        rows = self.results()["results"]
        self.assertEqual([(row["workload"], row["variant"]) for row in rows],
                         [(workload, variant) for workload in ["pi", "forkjoin", "trees"]
                          for variant in [*VARIANTS, "limit"]])
        for row in rows:
            self.assert_complete(row)
        out = self.folder / "oxlab-out"
        self.assertIn(f"Report: {out}/report.html\n", output)
        self.assertEqual(len(list(out.glob("asm/*.s"))), len(rows))
        page = (out / "report.html").read_text()
        for part in ["<code>Gauss.step</code>", '<span class="box" data-line="gauss.ml:',
                     '<span class="heap" data-line', '<span class="region" data-line',
                     "<b>400 MB on the heap</b> <em>boxed-heap; column 3</em> a block of 40 bytes"]:
            self.assertIn(part, page)
        self.oxlab("report", out)
        self.assertEqual((out / "report.html").read_text(), page)

    def test_the_suite_is_every_speed_program_with_a_baseline(self) -> None:
        output = self.oxlab("sweep", "--suite", "--variants=unboxed-stack", "--dry-run")
        programs = sorted((ROOT / "benchmarks/speed").glob("*.ml"))
        self.assertEqual(re.findall(r"^(\w+), 1 thread: (.*)$", output, re.MULTILINE),
                         [(program.stem, variant) for program in programs
                          for variant in ["boxed-heap", "unboxed-stack"]])

    def test_a_speed_program_is_a_bundled_workload(self) -> None:
        output = self.oxlab("sweep", "--suite", "recursion", "--variants=boxed-heap", *HASTY)
        self.assertEqual(self.rows()["boxed-heap"]["status"], "ok")
        self.assertIn("Speed-up over boxed-heap", output)

    def test_software_counters_come_through_libpfm4(self) -> None:
        if "ok  page-faults" not in self.oxlab("doctor"):
            self.skipTest("perf_event_open is not permitted")
        self.write("w/workload.yaml", "run: ['true']\n")
        self.oxlab("sweep", "w", "--events=task-clock", *HASTY)
        for name in ["page-faults", "task-clock"]:
            counter = self.rows()["build"]["counters"][name]
            self.assertEqual(counter["source"], "software")
            self.assertGreater(counter["value"], 10)

    def test_a_vendor_event_is_encoded(self) -> None:
        output = self.run_command("env", "LIBPFM_FORCE_PMU=skl", BUILD / "harness/oxlab", "doctor",
                                  "--events=MEM_LOAD_RETIRED:L1_MISS")
        self.assertIn("type 4, config 0x8d1", output)

    def test_plain_pi_allocates_104_bytes_a_step_until_it_is_unboxed(self) -> None:
        heap = self.heap_bytes("pi", "--plain", "--variants=boxed-heap,unboxed-stack")
        self.assertAlmostEqual(heap["boxed-heap"] / PI_STEPS, 104, delta=4)
        self.assertLess(heap["unboxed-stack"], START_UP_BYTES)
        for instruction in self.code("unboxed-stack", "Gauss.step"):
            self.assertRegex(instruction, r"^(\w+[sp]d .*%xmm\d+|retq?)$")

    def test_inference_is_an_axis(self) -> None:
        self.oxlab("sweep", "pi", "--plain", "--sizes=4000", "--variants=unboxed-stack",
                   "--infer=yes,no", "--no-limit", *HASTY)
        inferred, written = self.results()["results"]
        self.assertEqual(written["toolchain"], "no-infer")
        self.assertGreater(written["heap_bytes"], 100 * inferred["heap_bytes"])

    def test_inlined_pi_allocates_nothing_in_its_loop(self) -> None:
        heap = self.heap_bytes("pi-inlined", "--variants=boxed-heap")
        self.assertLess(heap["boxed-heap"] / PI_STEPS, 2)

    def test_short_lived_trees_take_no_heap_on_the_stack(self) -> None:
        heap = self.heap_bytes("trees")
        self.assertLess(heap["unboxed-stack"], LASTING_TREE_BYTES + START_UP_BYTES)
        self.assertLess(heap["unboxed-heap"], heap["boxed-heap"])
        self.assertLess(heap["boxed-stack"], heap["boxed-heap"])

    def test_both_axes_change_what_forkjoin_allocates(self) -> None:
        heap = self.heap_bytes("forkjoin", "--threads=1")
        self.assertLess(heap["unboxed-heap"], heap["boxed-heap"])
        self.assertLess(heap["boxed-stack"], heap["boxed-heap"] / 2)

    def test_ffi_boxes_for_c_in_every_variant_and_times_each_crossing(self) -> None:
        heap = self.heap_bytes("ffi", "--variants=boxed-heap,unboxed-stack")
        self.assertAlmostEqual(heap["unboxed-stack"] / 2_000_000, 32, delta=1)
        self.assertGreater(heap["boxed-heap"], heap["unboxed-stack"])
        self.assertEqual(list(self.rows()["boxed-heap"]["figures"]),
                         ["boxed call", "unboxed call", "callback"])

    def test_a_bare_file_runs_with_its_arguments_and_modules(self) -> None:
        self.write("my code/count.ml", "let[@inline never] upto n = Array.init n Fun.id")
        self.write("my code/it's.ml", "let () = print_int (Array.length (Count.upto "
                   "(int_of_string Sys.argv.(1))))")
        self.oxlab("sweep", "my code/it's.ml", "--variants=boxed-heap", "--sizes=1000,101000",
                   "--with=slow=-O0", *HASTY, "--", "{size}")
        small, _, large, unoptimised = self.results()["results"]
        self.assertEqual(large["heap_bytes"] - small["heap_bytes"], 8 * 100_000)
        self.assertEqual(unoptimised["toolchain"], "slow")
        self.assertIn(" -O0 ", self.results()["workloads"][0]["builds"][1]["command"])
        self.assertEqual(list(self.results()["workloads"][0]["sources"]), ["count.ml", "it's.ml"])
        self.assertEqual(sorted(os.listdir(self.folder / "my code")), ["count.ml", "it's.ml"])

    @unittest.skipUnless(shutil.which("ocamlopt"), "ocamlopt is not installed")
    def test_an_outside_compiler_joins_the_sweep(self) -> None:
        self.oxlab("sweep", "forkjoin", "--sizes=2000", "--variants=boxed-heap", "--rounds=1",
                   "--toolchain=stock=ocamlopt")
        self.assert_complete(self.rows()["plain"])
        self.assertGreater(self.rows()["plain"]["heap_bytes"], 2000 * 512 * 24)
        self.assertIn("call    Render.summarise@PLT", self.code("plain", "Render.leaf"))

    def test_an_installation_works_after_it_is_moved(self) -> None:
        self.run_command("meson", "install", "-C", BUILD, "--no-rebuild", "--quiet",
                         "--destdir", self.folder / "stage")
        prefix = next((self.folder / "stage").rglob("bin/oxlab")).parents[1]
        moved = prefix.rename(self.folder / "moved here")
        self.run_command(moved / "bin/oxlab", "sweep", "pi", "--sizes=10000", "--rounds=1",
                         "--variants=unboxed-stack")
        for row in self.rows().values():
            self.assert_complete(row)


if __name__ == "__main__":
    main()
