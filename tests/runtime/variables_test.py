#!/usr/bin/env python3
"""Check what the runtime's environment variables do to compiled programs.

Usage: variables_test.py OXOPT
"""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent.parent / "programs" / "runtime"

# Each round allocates a pair of 24 bytes, half of the rounds on each side of a fork.
PAIRS = """
let latest = Atomic.make (0, 0)
let pairs rounds () =
  for i = 1 to rounds / 2 do
    Atomic.set latest (i, i);
    ignore (Sys.opaque_identity (stack_ (i, i)))
  done
let rounds = int_of_string Sys.argv.(1)
let _ = Toy.fork_join2 (pairs rounds) (pairs rounds)
"""

RECURSION = """
let rec depth n = if n = 0 then 0 else Sys.opaque_identity (depth (n - 1)) + 1
let () = print_int (depth (int_of_string Sys.argv.(1)))
"""

REPEATED_FAILURES = """let[@inline never] rec descend n =
  if n = 0 then failwith "deep" else n * Sys.opaque_identity descend (n - 1)
let () = for turn = 0 to int_of_string Sys.argv.(1) do
  (try ignore (descend (3 + turn mod 2)) with Failure _ -> Printexc.print_backtrace stdout);
  print_endline "--"
done
"""
FAILURES = """exception Diverged of int
let[@inline never] step n = if n > 0 then raise (Diverged n) else n
let[@inline never] pass n = try 1 + step n with Not_found -> 0
let size = int_of_string Sys.argv.(1)
let () = try ignore (1 + step size) with _ -> Printexc.print_backtrace stdout
let () = try if size > 0 then raise Exit with _ -> Printexc.print_backtrace stdout
let () = print_int (pass size)
"""

# Each table is small and soon dead, but its old array still leads to its young cells.
SHORT_LIVED_TABLES = """
let () = for _ = 1 to int_of_string Sys.argv.(1) do
  let table = Hashtbl.create 16 in
  for i = 1 to 10_000 do Hashtbl.replace table (i, i) [ i ] done
done
let () = print_int ((Gc.get ()).minor_heap_size * 8)
"""

# Replaces the cells of a table again and again, so that the old space fills with dead ones.
TURNOVER = """
let table = Array.make 1_000_000 []
let () = for i = 1 to int_of_string Sys.argv.(1) do table.(i mod 1_000_000) <- [ i ] done
let () = print_int (List.length table.(0))
"""


class VariablesTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def build(self, source: str, *flags: str) -> None:
        (self.folder / "main.ml").write_text(source)
        subprocess.run([COMPILER, *flags, "main.ml", "-o", "main"], cwd=self.folder, check=True)

    def launch(self, size: int, **variables: str) -> subprocess.CompletedProcess[str]:
        inherited = {name: text for name, text in os.environ.items() if "OXRT_" not in name}
        return subprocess.run([self.folder / "main", str(size)], env=inherited | variables,
                              capture_output=True, text=True, timeout=120, check=False)

    def stats(self, size: int, **variables: str) -> dict[str, float]:
        path = self.folder / "stats.json"
        self.assertEqual(self.launch(size, OXRT_STATS=str(path), **variables).returncode, 0)
        figures: dict[str, float] = json.loads(path.read_text())
        return figures

    def test_fork_join_is_right_every_time(self) -> None:
        self.build((PROGRAMS / "fork_join_deep_tree.ml").read_text())
        expected = (PROGRAMS / "fork_join_deep_tree.expected").read_text()
        for threads in ("1", "2", "16"):
            for _ in range(200):
                result = self.launch(0, OXRT_THREADS=threads)
                self.assertEqual((result.returncode, result.stdout), (0, expected))

    def test_bytes_are_exact(self) -> None:
        self.build(PAIRS, "--repr=boxed", "--infer=no")
        for threads in ("1", "4"):
            few, many = (self.stats(size, OXRT_THREADS=threads) for size in (2, 1_000_002))
            self.assertEqual(many["heap_bytes"] - few["heap_bytes"], 24_000_000)
            self.assertEqual(many["region_bytes"] - few["region_bytes"], 24_000_000)

    def test_stress_and_a_small_nursery_collect_more_often(self) -> None:
        self.build(PAIRS)

        def collections(**variables: str) -> float:
            return self.stats(2_000_000, OXRT_THREADS="1", **variables)["minor_collections"]

        self.assertGreater(collections(), 0)
        self.assertGreater(collections(OXRT_STRESS="1"), 100 * collections())
        self.assertAlmostEqual(collections(OCAMLRUNPARAM="b,s=32k"), 48e6 / (8 << 15), delta=2)

    def test_the_nursery_grows_only_with_what_is_alive(self) -> None:
        self.build(SHORT_LIVED_TABLES)
        self.assertTrue(4 << 20 < int(self.launch(300).stdout) < 10 << 20)

    def test_stack_limit(self) -> None:
        self.build(RECURSION)
        self.assertEqual(self.launch(1_000_000).stdout, "1000000")
        result = self.launch(1_000_000, OCAMLRUNPARAM="l=10k")
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "Stack.overflow")

    def test_less_space_overhead_means_more_major_collections(self) -> None:
        self.build(TURNOVER)
        tight, loose = (self.stats(10_000_000, OCAMLRUNPARAM=f"s=256k,o={percent}")
                        for percent in (40, 400))
        self.assertGreater(tight["major_collections"], 2 * loose["major_collections"])

    def test_backtraces_have_names_and_lines(self) -> None:
        def place(function: str, line: int) -> str:
            return f'{function} in file "main.ml", line {line}'

        raised = f"Raised at {place('Main.step', 2)}"
        for level in ("-O0", "-O3"):
            self.build(FAILURES, "-g", level)
            result = self.launch(1, OCAMLRUNPARAM="b")
            self.assertEqual(result.stdout.splitlines(), [
                raised, f"Called from {place('Program.toplevel', 5)}",
                f"Raised at {place('Program.toplevel', 6)}"])
            self.assertEqual(result.stderr.splitlines(), [
                "Fatal error: exception Main.Diverged(1)", raised,
                f"Called from {place('Main.pass', 3)}", f"Re-raised at {place('Main.pass', 3)}",
                f"Called from {place('Program.toplevel', 7)}"])
            result = self.launch(1, OCAMLRUNPARAM="")
            self.assertEqual((result.stdout, result.stderr.count("\n")), ("", 1))

    def test_a_trace_is_the_same_once_its_frames_are_known(self) -> None:
        for level in ("-O0", "-O3"):
            self.build(REPEATED_FAILURES, "-g", level)
            traces = self.launch(3, OCAMLRUNPARAM="b").stdout.split("--\n")
            self.assertEqual([trace.count("Main.descend") for trace in traces], [4, 5, 4, 5, 0])
            self.assertEqual(traces[:2], traces[2:4])

    def test_bad_settings_are_named(self) -> None:
        self.build(RECURSION)
        for name, text in (("OXRT_THREADS", "0"), ("OXRT_THREADS", "two"), ("OXRT_STRESS", "9")):
            result = self.launch(1, **{name: text})
            self.assertEqual(result.returncode, 2)
            self.assertIn(name, result.stderr)
        self.assertIn("cannot write", self.launch(1, OXRT_STATS=str(self.folder)).stderr)


if __name__ == "__main__":
    COMPILER = os.path.abspath(sys.argv.pop(1))
    unittest.main()
