"""Reading workload.yaml and the command line."""
from lab_case import HASTY, LabCase, main

MANIFEST = """\
# A comment.
name: café
main: main.ml

args: ["{size}"]
sizes: [10, 2_000]
threads: [1]
"""
PLAN = "café, size 10, 1 thread: boxed-heap\ncafé, size 2,000, 1 thread: boxed-heap\n"

MISTAKES = [
    ("main: main.ml\nsize: [1]\n", "2: unknown key `size`"),
    ("main: main.ml\n\nmain: main.ml\n", "3: `main` is already set on line 1"),
    ("main: absent.ml\n", "1: `main` names absent.ml, which does not exist"),
    ("main: main.ml\nsizes: [1, ten]\n", "2: `sizes` takes whole numbers"),
    ("main: main.ml\nsizes: [-1]\n", "2: `sizes` takes whole numbers"),
    ("main: main.ml\nsizes: [100,000]\n", "2: `sizes` takes whole numbers"),
    ("main: main.ml\nsizes: 10\n", "2: `sizes` takes a list"),
    ("main: [main.ml]\n", "1: `main` takes a single value"),
    ("main:\n", "1: `main` has no value"),
    ("main: main.ml\nargs: [{size}]\n", '2: `args` takes a list of plain values; write "{size}"'),
    ("main: main.ml\nkernel: run ()\n", "2: `kernel` must have the form Module.function"),
    ("main: main.ml\nkernel: A.run\n", "2: `kernel` needs `sizes`"),
    ("main: main.ml\nargs: &a [x]\nflags: *a\n", "3: aliases are not supported"),
    ("main: main.ml\nargs: [a, b\n", "3: did not find expected ',' or ']'"),
    ("main: main.ml\n---\nmain: main.ml\n", "2: a manifest holds one workload"),
    ("description: nothing to run\n", "1: give either `main`"),
    ("", "1: expected lines of the form `key: value`"),
]


class Manifests(LabCase):
    def plan(self, manifest: str | bytes, status: int = 0) -> str:
        self.write("w/main.ml", "")
        self.write("w/workload.yaml", manifest)
        return self.oxlab("sweep", "w", "--dry-run", "--variants=boxed-heap", status=status)

    def test_a_manifest_reads_the_same_however_it_was_saved(self) -> None:
        windows = MANIFEST.replace("\n", "\r\n")
        for saved in [MANIFEST.encode(), windows.encode(), windows.encode("utf-8-sig"),
                      windows.encode("utf-16"), MANIFEST.rstrip().encode()]:
            with self.subTest(saved=saved):
                self.assertIn(PLAN, self.plan(saved))

    def test_a_mistake_gets_its_file_line_and_cause(self) -> None:
        for manifest, message in MISTAKES:
            with self.subTest(manifest=manifest):
                self.assertIn(f"w/workload.yaml:{message}", self.plan(manifest, status=2))

    def test_bad_encoding_is_located(self) -> None:
        self.assertIn("w/workload.yaml:2: invalid", self.plan(MANIFEST.encode("latin-1"), status=2))

    def test_sizes_and_their_placeholder_go_together(self) -> None:
        self.assertIn("give `sizes`", self.plan("main: main.ml\nargs: ['{size}']", status=2))
        self.assertIn("none of its arguments", self.plan("main: main.ml\nsizes: [1]", status=2))

    def test_an_expected_answer_may_have_windows_line_ends(self) -> None:
        self.write("w/workload.yaml", "run: [printf, 'a\\nb\\n']\nexpected: answer.txt\n")
        self.write("w/answer.txt", "a\r\nb".encode("utf-8-sig"))
        self.oxlab("sweep", "w", *HASTY)

    def test_init_finds_the_main_file_and_overwrites_nothing(self) -> None:
        self.write("w/helper.ml", 'let text = "Tool.x" (* Tool.y *)')
        self.write("w/tool.ml", "let () = print_string Helper.text")
        self.oxlab("init", "w")
        self.assertIn("main: 'tool.ml'\n", (self.folder / "w/workload.yaml").read_text())
        self.assertIn("w, 1 thread: boxed-heap", self.oxlab("sweep", "w", "--dry-run"))
        self.assertIn("already exists", self.oxlab("init", "w", status=2))

    def test_a_bad_command_line_names_its_cause(self) -> None:
        for arguments, message in [
            ("swep", "there is no command `swep`"),
            ("sweep --fast", "sweep has no option --fast"),
            ("sweep --out", "--out needs DIR"),
            ("sweep pie", "bundled workload (ffi, forkjoin, "),
            ("sweep absent.ml", "there is no file absent.ml"),
            ("sweep --variants boxed", "there is no variant `boxed`"),
            ("sweep --sizes 1,1", "1 is listed twice"),
            ("sweep --threads 0", "at least one thread"),
            ("sweep --rounds 0", "--rounds takes a number from 1"),
            ("sweep --events no-such-event", "cannot encode the event `no-such-event`"),
            ("sweep --toolchain old=./absent", "the toolchain old does not answer -version"),
            ("compare a.ml", "usage: oxlab compare"),
            ("report .", "cannot read ./results.json"),
        ]:
            with self.subTest(arguments=arguments):
                self.assertIn(message, self.oxlab(*arguments.split(), status=2))


if __name__ == "__main__":
    main()
