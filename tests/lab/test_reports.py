"""Reports, written from stored results."""
import csv
import html
import io
import json
import re
from xml.etree import ElementTree

from lab_case import HASTY, Json, LabCase, main, stored_row

AWKWARD_NAMES = ["it's \"x\"", "`touch ran`", "$(touch ran)", "<script>x</script>", "100%d_a^b",
                 "=1+1", "a | b, c", "déjà vu", "../up"]


def counted_row(variant: str, seconds: float, heap_bytes: int, instructions: int) -> Json:
    counters = {"instructions": {"value": instructions, "source": "simulated"}}
    return stored_row(variant, seconds, heap_bytes=heap_bytes, counters=counters)


def build(variant: str, *instructions: str) -> Json:
    lines = [f"gauss.ml:2\t{instruction}" for instruction in instructions]
    return {"toolchain": "oxopt", "variant": variant, "functions": {"Gauss.step": lines}}


class Reports(LabCase):
    def write_pi(self) -> None:
        rows = [counted_row("boxed-heap", 0.19, 2_600_000, 1_025_000),
                counted_row("unboxed-heap", 0.1, 0, 500_000),
                counted_row("unboxed-stack", 0.1, 0, 500_000)]
        builds = [build("boxed-heap", "movq    $1277, (%rax)", "retq"),
                  build("unboxed-heap", "retq"), build("unboxed-stack", "retq")]
        study = {"name": "pi", "unit": "step", "units_per_size": 25, "builds": builds,
                 "sources": {"gauss.ml": "(* Pi. *)\nlet step a = a < 1.0\n"}}
        self.write_results("out", rows, workloads=[study], machine={"cpu": "Test"})

    def page(self, out: str = "out") -> str:
        self.oxlab("report", out)
        return (self.folder / out / "report.html").read_text()

    def write_suite(self, *more_rows: Json) -> None:
        rows = [stored_row(variant, seconds, workload=workload, toolchain=toolchain)
                for workload, fast in [("fft", 0.4), ("parser", 0.1)]
                for toolchain, variant, seconds in [("oxopt", "unboxed-stack", fast),
                                                    ("ocaml", "plain", 0.8)]]
        self.write_results("out", [*rows, *more_rows], suite_baseline="ocaml plain")

    def test_a_suite_leads_with_its_geometric_mean(self) -> None:
        self.write_suite()
        self.assertRegex(self.oxlab("report", "out", "--format=text"),
                         r"fft +804 ms +2.00x.*\n *parser +804 ms +8.00x.*\n"
                         r" *geometric mean +4.00x\n$")
        self.assertRegex(self.oxlab("report", "out", "--format=markdown"),
                         "^#+ Speed-up over ocaml plain")
        self.oxlab("report", "out")
        top = (self.folder / "out/report.html").read_text().partition('class="findings"')[0]
        self.assertRegex(top, "geometric mean.*4.00x")

    def test_a_suite_with_a_failure_has_no_mean(self) -> None:
        self.write_suite(stored_row("unboxed-stack", 1, workload="sort", status="crashed"),
                         stored_row("plain", 1, workload="sort", toolchain="ocaml"))
        self.assertRegex(self.oxlab("report", "out", "--format=text"),
                         r"crashed\n *geometric mean +incomplete\n$")

    def test_every_format_gives_the_finding(self) -> None:
        self.write_pi()
        finding = "Unboxing removed 104 heap bytes and 21 instructions per step: 1.90x faster"
        for report in [self.page(), self.oxlab("report", "out", "--format=markdown"),
                       self.oxlab("report", "out", "--format=text")]:
            self.assertIn(finding, report)
            self.assertIn("unboxed-heap and unboxed-stack have identical code.", report)
            self.assertIn("simulated by Cachegrind", report)

    def test_a_difference_within_the_noise_is_not_a_finding(self) -> None:
        noisy = stored_row("unboxed-stack", 0.1, wall_seconds=[0.08, 0.12] * 6)
        self.write_results("out", [stored_row("boxed-heap", 0.1), noisy])
        self.assertIn("no measurable change in time", self.page())

    def test_the_page_is_self_contained_and_marks_boxing(self) -> None:
        self.write_pi()
        page = self.page()
        self.assertEqual(re.findall(r"""(?:src|href)=["'](?!#|data:)[^"']*""", page), [])
        self.assertEqual(page.count("<svg"), len(list((self.folder / "out/plots").glob("*.svg"))))
        self.assertIn('<span class="box" data-line="gauss.ml:2"> movq    $1277', page)

    def test_csv_holds_medians_and_leaves_gaps(self) -> None:
        self.write_pi()
        lines = list(csv.DictReader(io.StringIO(self.oxlab("report", "out", "--format=csv"))))
        wanted = {"variant": "unboxed-heap", "speedup": "1.9", "wall_seconds": "0.10055",
                  "heap_bytes": "0", "kernel_seconds": "", "instructions_source": "simulated"}
        self.assertEqual({key: lines[1][key] for key in wanted}, wanted)

    def test_names_stay_text_in_every_format(self) -> None:
        rows = [stored_row("plain", 0.1, workload=name, toolchain=toolchain)
                for name in AWKWARD_NAMES for toolchain in ["first", name]]
        self.write_results("out", rows)
        page = self.page()
        labels = {"".join(text.itertext()).strip()
                  for plot in (self.folder / "out/plots").glob("*.svg")
                  for text in ElementTree.parse(plot).iterfind(".//{*}text")}
        table = list(csv.DictReader(io.StringIO(self.oxlab("report", "out", "--format=csv"))))
        for name in AWKWARD_NAMES:
            self.assertIn(f"<h2>{name}</h2>", html.unescape(page))
            self.assertIn(f"{name} plain", labels)
        self.assertEqual([line["workload"] for line in table[::2]],
                         [name.replace("=", "'=") for name in AWKWARD_NAMES])
        self.assertEqual(page.count("<script>"), 1)
        markdown = self.oxlab("report", "out", "--format=markdown")
        for escaped in ["&lt;script&gt;", r"\`touch ran\`", r"| a \| b, c plain", r"100%d\_a"]:
            self.assertIn(escaped, markdown)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["out"])

    def test_arguments_reach_the_program_as_they_are(self) -> None:
        manifest = {"run": ["sh", "-c", "printf '%s\\n' \"$@\" >> seen", "sh"],
                    "args": [*AWKWARD_NAMES, "", "#", "*"]}
        self.write("w/workload.yaml", json.dumps(manifest))
        self.oxlab("sweep", "w", *HASTY)
        seen = (self.folder / "w/seen").read_text().splitlines()
        self.assertEqual(seen, manifest["args"] * 3, "one run each to check, weigh and time")

    def test_damaged_results_are_refused_with_the_cause(self) -> None:
        for content, message in [
            ('{"format": 1,\n"results": [', "results.json:2:"),
            ('{"format": 2}', "not oxlab results of format 1"),
            ('{"format": 1, "results": [{"workload": 3}]}', 'results[0], "workload" must be a'),
        ]:
            self.write("out/results.json", content)
            self.assertIn(message, self.oxlab("report", "out", status=2))


if __name__ == "__main__":
    main()
