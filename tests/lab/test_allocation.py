"""Allocation sites, what programs report of themselves, and gates on exact counts."""
import json

from lab_case import HASTY, LabCase, main

SITES = """\
let[@inline never] pair i = (i, i)
let kept = ref []
let () =
  for i = 1 to 10_000 do
    kept := [ pair i ];
    ignore (Sys.opaque_identity (Bytes.create 100));
    ignore (Sys.opaque_identity (Sys.opaque_identity List.rev [ 1; 2; 3 ]))
  done
"""

# Each turn allocates 80 kB, beside which one more block is a change of 0.03%.
LOOP = """\
let kept = ref [ 0 ]
let () =
  for i = 1 to 2000 do
    ignore (Sys.opaque_identity (Array.make 10_000 i));
    {}
  done
"""
EXTRA = "kept := [ i ]"

WORK = "let () = for i = 1 to {} do ignore (Sys.opaque_identity i) done"
QUICKLY = ["--no-simulate", "--rounds=12", "--threshold=100000"]


class Sites(LabCase):
    def test_each_line_has_its_bytes_and_they_add_up(self) -> None:
        self.write("main.ml", SITES)
        self.oxlab("sweep", "main.ml", "--variants=boxed-heap", "--rounds=1", "--no-simulate")
        row = self.rows()["boxed-heap"]
        by_line = [sum(site["heap_bytes"] for site in row["sites"] if site.get("line") == line)
                   for line in [1, 5, 6, 7]]
        self.assertEqual(by_line, [10_000 * size for size in [24, 24, 112, 72]])
        self.assertEqual(sum(site["heap_bytes"] for site in row["sites"]), row["heap_bytes"])
        page = (self.folder / "oxlab-out/report.html").read_text()
        self.assertRegex(page, r"pair i \];</span><small[^>]*><b>240 kB on the heap</b>"
                               r".*?a block of 24 bytes: it is stored in")
        self.assertIn("48% is at main.ml:6: allocated inside caml_create_bytes", page)

    def test_one_extra_block_is_caught_among_many_and_its_line_named(self) -> None:
        self.write("old.ml", LOOP.format(""))
        self.write("new.ml", "(* The lines have moved. *)\n" + LOOP.format(EXTRA))
        output = self.oxlab("compare", "old.ml", "new.ml", *QUICKLY, status=1)
        self.assertRegex(output, r"\nnew.ml:6 allocates 48.0 kB more: a block of 24 bytes.*\n\n"
                                 r"Regression: heap_bytes \+48.0 kB")

    def test_allocation_that_varies_by_itself_is_no_regression(self) -> None:
        # The second run on the new side is the first that is weighed, and it allocates most.
        source = """let runs = open_out_gen [Open_append; Open_creat] 0o600 "{}"
let () = output_char runs '.'; flush runs
let _ = Sys.opaque_identity (Bytes.create (if out_channel_length runs = {} then 9000 else 10))"""
        self.write("old.ml", source.format("old-runs", 0))
        self.write("new.ml", source.format("new-runs", 2))
        self.assertRegex(self.oxlab("compare", "old.ml", "new.ml", *QUICKLY), "heap_bytes.* same")


class SelfReports(LabCase):
    def sweep(self, figures: str, assembly: str = "") -> str:
        self.write("w/figures", figures)
        self.write("w/code", assembly)
        self.write("w/run.sh", '[ -z "$OXLAB_FIGURES" ] || '
                   '{ cp figures "$OXLAB_FIGURES"; cp code "$OXRT_JIT_ASSEMBLY"; }')
        self.write("w/workload.yaml", "run: [sh, run.sh]\n")
        return self.oxlab("sweep", "w", *HASTY)

    def test_figures_and_generated_code_reach_the_reports(self) -> None:
        output = self.sweep("set-up <b>\t0.012\tseconds\r\n\ngain\t21.5\tratio\n",
                            "Made:\n\taddq\t$33, %rax\n\tretq\n")
        self.assertRegex(output, r"set-up <b> +gain\n.* 12.0 ms +21.5x")
        self.assertIn(",0.012,21.5\n", self.oxlab("report", "oxlab-out", "--format=csv"))
        self.oxlab("report", "oxlab-out")
        page = (self.folder / "oxlab-out/report.html").read_text()
        self.assertIn("<th>set-up &lt;b&gt;</th>", page)
        self.assertRegex(page, r"(?s)Generated at run time.*addq +\$33, %rax")
        listing = self.folder / "oxlab-out/asm/w-custom-build-generated.s"
        self.assertIn("addq", listing.read_text())

    def test_a_bad_figure_is_reported_with_its_line(self) -> None:
        self.assertIn("line 2 of OXLAB_FIGURES is not", self.sweep("a\t1\tcount\nb\t2\tmiles\n"))
        self.assertNotIn("figures", self.rows()["build"])


class Gates(LabCase):
    def gate(self, source: str, *options: str, status: int = 0) -> str:
        self.write("main.ml", source)
        return self.oxlab("gate", "counts.json", "main.ml", "--variants=unboxed-stack", *options,
                          status=status)

    def test_a_gate_holds_until_counts_are_accepted_again(self) -> None:
        usual, more = WORK.format(1_000_000), WORK.format(1_100_000)
        self.assertIn("--accept", self.gate(usual, status=2))
        self.gate(usual, "--accept")
        accepted = json.loads((self.folder / "counts.json").read_text())
        self.assertEqual(accepted["machine"], {})
        self.assertIn("No regression.", self.gate(usual))
        self.assertIn("Regression: instructions", self.gate(more, status=1))
        self.assertIn("lacks some", self.gate(usual, "--variants=boxed-heap", status=2))
        self.assertIn("build-failed", self.gate("let = ", "--accept", status=2))
        self.gate(more, "--accept")
        self.assertIn("is better", self.gate(usual))

    def test_accepting_replaces_no_other_file(self) -> None:
        mine = self.write("counts.json", '{"mine": true}')
        self.assertIn("not oxlab results", self.gate("", "--accept", status=2))
        self.assertEqual(mine.read_text(), '{"mine": true}')


if __name__ == "__main__":
    main()
