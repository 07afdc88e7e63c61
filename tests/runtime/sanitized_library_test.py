#!/usr/bin/env python3
"""Run the library's and the runtime's test programs on a runtime built with ASan and UBSan.

Usage: sanitized_library_test.py OXOPT RUNTIME-ARCHIVE
"""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent.parent / "programs"


class SanitizedLibraryTest(unittest.TestCase):
    def test_programs_are_clean(self) -> None:
        executable = Path(self.enterContext(tempfile.TemporaryDirectory())) / "main"
        sources = [*PROGRAMS.glob("library/*.ml"), *PROGRAMS.glob("runtime/effects_*.ml")]
        self.assertTrue(sources)
        for source in sorted(sources):
            with self.subTest(source.name):
                subprocess.run([COMPILER, "-O0", source, "-ccopt", "-fsanitize=address,undefined",
                                "-cclib", RUNTIME, "-o", executable], check=True)
                self.assertIn(b"__asan_report", executable.read_bytes())
                result = subprocess.run([executable], cwd=executable.parent, capture_output=True,
                                        stdin=subprocess.DEVNULL, timeout=120, check=False)
                self.assertNotRegex(result.stderr.decode("latin-1"), "Sanitizer|runtime error")
                self.assertEqual(result.stdout, source.with_suffix(".expected").read_bytes())


if __name__ == "__main__":
    COMPILER, RUNTIME = (str(Path(sys.argv.pop(1)).resolve()) for _ in range(2))
    unittest.main()
