#!/usr/bin/env python3
"""Machine-made inputs: those past a limit are refused, and large ones below it are built.

Each run has a cap on its address space, which a blow-up would hit. Usage: limits.py OXOPT
"""
import resource
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMPILER = str(Path(sys.argv[1]).resolve())
ADDRESS_SPACE = 6 << 30
TOO_LARGE = "too large to check"


def repeat(template: str, count: int, separator: str = "\n") -> str:
    """In the template, {n} counts from 1, and {m} is one less."""
    return separator.join(template.format(m=m, n=m + 1) for m in range(count)) + "\n"


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


def run(source: str, *options: str) -> subprocess.CompletedProcess[str]:
    """Compiles the source, and runs the program if that made one."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.ml").write_text(source)
        done = subprocess.run([COMPILER, "-j", "1", *options, "main.ml", "-o", "main"], cwd=folder,
                              capture_output=True, text=True, preexec_fn=cap_memory)
        if not Path(folder, "main").exists():
            return done
        return subprocess.run(["./main"], cwd=folder, capture_output=True, text=True)


REFUSED = {
    "doubling functions":
    ("let f0 x = (x, x)\n" + repeat("let f{n} x = f{m} (f{m} x)", 40), TOO_LARGE),
    "doubling products": ("let x0 = 1\n" + repeat("let x{n} = #(x{m}, x{m})", 60), TOO_LARGE),
    "doubling abbreviations":
    ("type 'a t0 = 'a * 'a and 'a u0 = 'a * 'a\n" +
     repeat("type 'a t{n} = 'a t{m} t{m} and 'a u{n} = 'a u{m} u{m}", 40) +
     "let f (x : int t40) : int u40 = x", TOO_LARGE),
    "doubling signatures":
    ("module type S0 = sig type t end module type T0 = sig type t end\n" +
     repeat("module type S{n} = sig module A : S{m} module B : S{m} end\n"
            "module type T{n} = sig module A : T{m} module B : T{m} end", 40) +
     "module F (X : S40) : T40 = X", TOO_LARGE),
    "nesting": ("let x = " + "(" * 300_000 + "1" + ")" * 300_000, "nested too deeply"),
    "tokens": ("let x = 1" + ";;" * 8_000_000, "too long"),
    "bytes": (" " * (65 << 20), "is too large"),
}

CHECKED = {
    "shared tuples": "let x0 = 1\n" + repeat("let x{n} = (x{m}, x{m})", 200),
    "shared arrows":
    "let f0 (x : int) = x\n" + repeat("let f{n} g = if true then f{m} else g", 60),
    "shared coercion":
    "type t0 = [`A] and u0 = [`A | `B]\n" +
    repeat("type t{n} = t{m} * t{m} and u{n} = u{m} * u{m}", 60) + "let f (x : t60) = (x :> u60)",
    "many opens":
    repeat("module M{n} = struct type t = A | B{n} let x{n} = 1 end open M{n}", 3000) +
    "let y = succ x1 + x3000 and a : M40.t = A and b = B50",
    "shadowed constructors": repeat("type t{n} = A | B let x{n} = A", 20_000),
    "wide group": "let rec f0 x = x\n" + repeat("and f{n} x = f{m} x", 10_000),
    "many tags": "let l = [" + repeat("`A{n}", 3000, ";") + "]",
}

# The product shows where an element is, and when it was evaluated.
COMPUTE = "let calls = ref 0 let[@inline never] f n = incr calls; n * !calls\n"

BUILT = {
    "list": ("let () = print_int (List.length [" + repeat("{n}", 100_000, ";") + "])", 100_000),
    "array": ("let a = [|" + repeat("{n}", 100_000, ";") + "|]\n"
              "let () = print_int a.(Array.length Sys.argv)", 2),
    "computed list": (COMPUTE + "let l = [" + repeat("f {n}", 12_000, ";") + "]\n"
                      "let () = print_int (List.nth l 6000 + !calls)", 6001 * 6000 + 12_000),
    "computed array": (COMPUTE + "let a = [|" + repeat("float (f {n})", 600, ";") + "|]\n"
                       "let () = print_int (truncate (a.(1) +. a.(599)))", 2 * 2 + 600 * 600),
    "recursive array": (COMPUTE + "type t = T of int * t array\n"
                        "let rec a = [|" + repeat("T (f {n}, a)", 300, ";") + "|]\n"
                        "let () = let T (_, b) = a.(0) in let T (n, _) = b.(1) in print_int n",
                        2 * 2),
    "match": ("let f = function\n" + repeat('| "k{n}" -> {m}', 5000) +
              '| _ -> 0\nlet () = print_int (f (Sys.opaque_identity "k4000"))', 3999),
    "lets": ("let[@inline never] g x = (x, ())\nlet f x0 =\n" +
             repeat("let x{n}, () = g (x{m} + 1) in", 10_000) +
             "x10000\nlet () = print_int (f (Array.length Sys.argv))", 10_001),
}


class Limits(unittest.TestCase):

    def test_input_past_a_limit_gets_one_error(self) -> None:
        for name, (source, message) in REFUSED.items():
            with self.subTest(name):
                done = run(source, "--check")
                self.assertEqual((done.returncode, done.stderr.count("Error")), (2, 1))
                self.assertIn(message, done.stderr)

    def test_large_input_is_checked(self) -> None:
        for name, source in CHECKED.items():
            with self.subTest(name):
                done = run(source, "--check")
                self.assertEqual((done.returncode, done.stderr[:500]), (0, ""))

    def test_large_input_is_built(self) -> None:
        for name, (source, answer) in BUILT.items():
            with self.subTest(name):
                done = run(source, "-O3")
                self.assertEqual((done.stdout, done.stderr[:500]), (str(answer), ""))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
