"""The report of a real sweep, in a headless Chromium. OXLAB_SCREENSHOTS names a folder for them."""
import os
import shutil
import unittest
from pathlib import Path

from browser import Browser
from lab_case import LabCase, main

NAME = "<script>alert(1)</script> déjà"
SOURCE = """\
let[@inline never] halve x = x /. 2.0 (* <img src="x"> *)
let () =
  let total = ref 0.0 in
  for i = 1 to int_of_string Sys.argv.(1) do total := !total +. halve (float i) done;
  print_float !total
"""

SHOWN_COLUMNS = "document.querySelectorAll('.function[open] .column:not([hidden])').length"

# In pixels on the screen, so a plot's text counts as it is scaled.
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("p, td, pre span, small, svg text")]
    .filter(e => e.checkVisibility())
    .map(e => parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1)))"""


@unittest.skipUnless(shutil.which("chromium"), "chromium is not installed")
class Page(LabCase):
    def open_report(self, width: int) -> None:
        self.browser.open(self.report, width)
        if folder := os.environ.get("OXLAB_SCREENSHOTS"):
            Path(folder, f"report-{width}.png").write_bytes(self.browser.screenshot())

    def check_controls(self) -> None:
        browser = self.browser
        self.assertEqual(browser.evaluate("document.querySelector('.finding a').textContent"), NAME)
        browser.click(".finding a")
        self.assertEqual(browser.evaluate("location.hash"), "#workload-0")
        # The stack variants have the code of the heap ones, so four variants share two columns.
        columns = [browser.evaluate(SHOWN_COLUMNS)]
        for variant in [0, 1, 2, 3, 3]:
            browser.click(f".controls input[value='{variant}']")
            columns.append(browser.evaluate(SHOWN_COLUMNS))
        self.assertEqual(columns, [2, 2, 1, 1, 0, 1])
        browser.point_at(".column:not([hidden]) [data-line='main.ml:1']")
        self.assertEqual(browser.evaluate("document.getElementById('source-line').innerText"),
                         "main.ml:1  " + SOURCE.splitlines()[0])
        self.assertEqual(browser.evaluate("document.querySelectorAll('.source .tied').length"), 1)
        browser.click(".function summary")
        self.assertEqual(browser.evaluate(SHOWN_COLUMNS), 0)

    def check_fit(self) -> None:
        self.browser.evaluate("document.querySelectorAll('details').forEach(e => e.open = true)")
        self.assertEqual(self.browser.evaluate(
            "document.documentElement.scrollWidth - document.documentElement.clientWidth"), 0)
        self.assertGreaterEqual(self.browser.evaluate(SMALLEST_TEXT), 8)

    def check_silence(self) -> None:
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown", "Runtime.consoleAPICalled",
                                           "Log.entryAdded", "Page.javascriptDialogOpening"), [])
        requests = [seen["request"]["url"]
                    for seen in self.browser.seen("Network.requestWillBeSent")]
        self.assertEqual([url for url in requests if not url.startswith("data:")],
                         [self.report.as_uri()])

    def test_the_report_works_offline_on_a_desk_and_on_a_phone(self) -> None:
        self.write("w/main.ml", SOURCE)
        self.write("w/workload.yaml",
                   f"name: {NAME}\nmain: main.ml\nargs: ['{{size}}']\nsizes: [10000, 20000]\n")
        self.oxlab("sweep", "w", "--rounds=6", "--no-simulate")
        self.report = self.folder / "oxlab-out/report.html"
        self.browser = Browser(self.folder / "profile")
        self.addCleanup(self.browser.close)
        for width in [1280, 375]:
            with self.subTest(width=width):
                self.open_report(width)
                self.check_controls()
                self.check_fit()
                self.check_silence()


if __name__ == "__main__":
    main()
