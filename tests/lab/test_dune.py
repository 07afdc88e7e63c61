"""Dune projects, which the lab builds without dune."""
import shutil
import unittest

from lab_case import HASTY, VARIANTS, LabCase, main

PROJECT = {
    "dune-project": "(lang dune 2.0)",
    "dune": "(env (dev (flags -open Absent)) (_ (flags (:standard -w +a))))",
    "bin/dune": """\
; A comment (with a parenthesis.
(executable
 (name main)
 (modules :standard \\ other)
 (flags (:standard -w -32))
 (ocamlopt_flags (:standard -O3 -unboxed-types \\ -unboxed-types))
 (libraries shapes.geometry unix))
(test (name other) (modules other) (libraries alcotest))
""",
    "bin/main.ml": """\
let () = assert (Geometry.Area.square (int_of_string Sys.argv.(1)) + Offset.amount = 76)""",
    "bin/offset.ml": "let amount = 1",
    "bin/other.ml": "let () = exit 1",
    "lib/dune": """\
(library (name geometry) (public_name shapes.geometry) (libraries plain)
 (foreign_stubs (language c) (names area_stubs) (include_dirs "my headers")
  (flags :standard "-DSCALE=(1 + 2)"))
 (c_library_flags (-lm)))""",
    "lib/area.ml": 'external scale : int -> int = "scale"\nlet square n = scale (Times.by n n)',
    "lib/unused.ml": "let () = exit 1",
    "lib/area_stubs.c": '#include "values.h"\nvalue scale(value n) { return TIMES(n, SCALE); }',
    "lib/my headers/values.h": """\
#include <caml/mlvalues.h>
#define TIMES(n, factor) Val_long(Long_val(n) * (factor))""",
    "vendor/plain/dune": "(include_subdirs unqualified) (library (name plain) (wrapped false))",
    "vendor/plain/deep/times.ml": "let by a b = a * b",
    "_build/default/bin/dune": "(executable (name stale))",
}

REFUSALS = [
    ("(executable (name main)\n (preprocess (pps ppx_jane)))", "2: the lab cannot honour `prepro"),
    ("(executable (name main)\n (libraries\n  core))", "3: the library `core` is not in"),
    ("(executable (name main) (flags -open Base))", "1: the lab cannot honour `-open`"),
    ("(executable (name main) (flags (:include flags)))", "1: the lab cannot honour `:include`"),
    ("(executable (name main) (flags %{env:A=}))", "1: the lab cannot honour `%{env:A=}`"),
    ("(executable (name main) (ctypes))", "1: the lab cannot honour `ctypes`"),
    ("(executable (name main) (foreign_stubs (language cxx)))", "1: the lab cannot honour `a lang"),
    ("(executable (name main) (foreign_stubs (names x)))", "1: there is no file x.c"),
    ("(executable (name main))\n(ocamllex lexer)", "2: the lab cannot honour `ocamllex`"),
    ("(executable (name main))\n(rule (targets v.ml))", "2: the lab cannot run the rule for v.ml"),
    ("(executable (name main))\n(env (_ (flags -rectypes)))", "2: the lab cannot honour `-rect"),
    ("(executable (name main) (modules main))", "1: the program names the module of"),
    ("(executable (name main) (modules main absent))", "1: the module Absent has no source"),
    ("(executable (name absent))", "1: absent.ml is not among"),
    ("(executable)", "1: this executable has no `name`"),
    ("\n(executable (name main)", "2: this parenthesis is never closed"),
    ("(executable (name main))\n)", "2: this parenthesis closes nothing"),
    ('(executable (name "main))', "1: this string is never closed"),
    ("(executable" + "(" * 1000, "1: lists nest more than 100 deep"),
]


class Dune(LabCase):
    def write_project(self) -> None:
        for name, content in PROJECT.items():
            self.write(f"shapes/{name}", content)

    def test_a_project_with_libraries_and_stubs_is_built_in_every_variant(self) -> None:
        self.write_project()
        self.oxlab("sweep", "shapes", *HASTY, "--", "5")
        self.assertEqual(list(self.rows()), VARIANTS)
        self.assertEqual(list(self.results()["workloads"][0]["sources"]),
                         ["vendor/plain/deep/times.ml", "lib/area.ml", "geometry.ml",
                          "bin/offset.ml", "bin/main.ml"])

    @unittest.skipUnless(shutil.which("ocamlopt"), "ocamlopt is not installed")
    def test_an_outside_compiler_builds_it_too(self) -> None:
        self.write_project()
        self.oxlab("sweep", "shapes/bin", "--variants=boxed-heap", "--toolchain=stock=ocamlopt",
                   *HASTY, "--", "5")
        self.assertEqual(self.rows()["plain"]["status"], "ok")

    def test_init_describes_dunes_own_build(self) -> None:
        self.write_project()
        self.oxlab("init", "shapes")
        self.assertIn("run: ['_build/default/bin/main.exe']",
                      (self.folder / "shapes/workload.yaml").read_text())
        self.assertIn("custom build", self.oxlab("sweep", "shapes", "--dry-run"))

    def test_a_revision_of_a_project_is_compared_with_the_checkout(self) -> None:
        self.write("dune-project", "")
        self.write("bin/dune", "(executable (name main))")
        self.write("bin/main.ml", "let _ = Sys.opaque_identity (Bytes.create 10)")
        self.git("init", "--quiet")
        self.git("add", ".")
        self.git("commit", "--quiet", "-m", "Start")
        self.write("bin/main.ml", "let _ = Sys.opaque_identity (Bytes.create 10_000)")
        self.git("commit", "--quiet", "-am", "Grow")
        self.assertIn("bin/main.ml:1 allocates",
                      self.oxlab("compare", "HEAD~1", "HEAD", "--rounds=1", status=1))

    def test_one_of_several_executables_must_be_named(self) -> None:
        self.write("dune", "(executables (names a b))\r\n".encode("utf-8-sig"))
        self.write("a.ml", "")
        self.write("b.ml", "")
        self.assertRegex(self.oxlab("sweep", ".", status=2), r"name one of .*/a.exe, .*/b.exe")
        self.assertIn("b, 1 thread", self.oxlab("sweep", "b.exe", "--dry-run"))

    def test_two_libraries_with_one_module_name_are_refused(self) -> None:
        self.write_project()
        self.write("shapes/lib/times.ml", "")
        self.assertIn("cannot tell this library's module Times",
                      self.oxlab("sweep", "shapes", status=2))

    def test_what_cannot_be_honoured_is_named_with_its_line(self) -> None:
        self.write("w/main.ml", "let () = Helper.run ()")
        self.write("w/helper.ml", "let run () = ()")
        for dune, message in REFUSALS:
            with self.subTest(dune=dune):
                self.write("w/dune", dune)
                self.assertIn(f"w/dune:{message}", self.oxlab("sweep", "w", status=2))


if __name__ == "__main__":
    main()
