"""The commands and manifests in the README and the lab's pages work as they are written."""
import re
import shlex

from lab_case import HASTY, ROOT, LabCase, main

PAGES = ["README.md", "docs/lab.md", "docs/regressions.md"]
MANIFEST = "main: main.ml\nargs: ['{size}']\nsizes: [10]\n"
PROGRAM = "let () = print_int (Array.length (Sys.opaque_identity (Array.make {words} 0)) * 0)\n"

# These options only keep the commands short, and their verdicts free of timing.
UNTIMED = ["--variants=boxed-heap", "--no-simulate", "--rounds=12", "--threshold=100000"]
ADDED = {"sweep": ["--dry-run"], "compare": UNTIMED, "history": UNTIMED, "bisect": UNTIMED}


def blocks(language: str) -> list[str]:
    pattern = re.compile(f"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in PAGES for block in pattern.findall((ROOT / page).read_text())]


def commands() -> list[list[str]]:
    lines = (re.split(" [>#] ", line)[0] for block in blocks("sh") for line in block.splitlines())
    return [words[1:] for words in map(shlex.split, lines)
            if words[0] in ("oxlab", "scripts/run") and words[1:]]


class Manual(LabCase):
    def commit(self, words: int) -> None:
        self.write("main.ml", PROGRAM.format(words=words))
        self.git("add", ".")
        self.git("commit", "--message", f"Take {words} words")

    def make_repository(self) -> None:
        for folder in (".", "bench/parse", "bench/solve"):
            self.write(f"{folder}/workload.yaml", MANIFEST)
            self.write(f"{folder}/main.ml", PROGRAM.format(words=1))
        self.write("solver.ml", PROGRAM.format(words=1))
        self.write("input.txt", "")
        self.git("init")
        self.commit(1)
        self.git("tag", "v1.0")
        self.commit(1000)
        self.git("fetch", ".", "v1.0")

    def test_commands(self) -> None:
        self.make_repository()
        for part in (1, 2):
            self.oxlab("sweep", "bench/parse", "bench/solve", "--variants=boxed-heap",
                       f"--shard={part}/2", f"--out=part-{part}", *HASTY)
        self.assertGreater(len(commands()), 15)
        for verb, *words in commands():
            # The outside compiler is not installed here, and a dry run only asks its version.
            words = [word.replace("=ocamlopt", "=echo 5.3.0") for word in words]
            with self.subTest(command=[verb, *words]):
                self.oxlab(verb, *ADDED.get(verb, []), *words)

    def test_manifests(self) -> None:
        for name in ("main.ml", "solver.ml", "expected/100000.txt", "expected/1000000.txt"):
            self.write(name, "")
        self.assertTrue(blocks("yaml"))
        for manifest in blocks("yaml"):
            self.write("workload.yaml", manifest)
            self.oxlab("sweep", ".", "--dry-run")


if __name__ == "__main__":
    main()
