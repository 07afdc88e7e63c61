"""The examples in the docs work with an installation that has been moved."""
import re

from lab_case import BUILD, ROOT, main
from service_case import ServiceCase

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?://|\(\*) (\w+\.\w+)")


class Installation(ServiceCase):
    def setUp(self) -> None:
        super().setUp()
        self.run_command("meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir",
                         self.folder / "staged")
        self.prefix = self.folder / "moved"
        next((self.folder / "staged").glob("**/bin/oxopt")).parents[1].rename(self.prefix)

    def shell(self, commands: str) -> str:
        return self.run_command("sh", "-ec", f'exec 2>&1; export PATH="$0/bin:$PATH" '
                                f'PKG_CONFIG_PATH="$0/lib/pkgconfig"\n{commands}', self.prefix)

    def follow(self, page: str) -> None:
        """Save each block that starts with a file's name, and replay each console block.

        Any other block of OCaml must build and run by itself.
        """
        replayed = 0
        for language, text in BLOCK.findall((ROOT / "docs" / page).read_text()):
            if name := FILE_NAME.match(text):
                self.write(name[1], text)
            elif language == "ocaml":
                self.write("fragment.ml", text)
                self.assertEqual(self.shell("oxopt fragment.ml -o fragment; ./fragment"), "")
            elif language == "console":
                lines = text.splitlines(keepends=True)
                self.assertEqual(self.shell("".join(line[2:] for line in lines if line[0] == "$")),
                                 "".join(line for line in lines if line[0] != "$"))
                replayed += 1
        self.assertGreater(replayed, 0)

    def test_embedding(self) -> None:
        self.follow("projects.md")

    def test_c_interface(self) -> None:
        self.follow("c-interface.md")

    def test_language(self) -> None:
        self.follow("language.md")

    def test_it_stands_alone(self) -> None:
        self.assertEqual(self.shell("oxopt -where"), f"{self.prefix}/lib/oxlab/include\n")
        for path in self.prefix.rglob("*"):
            self.assertTrue(path.resolve().is_relative_to(self.prefix), path)
        self.assertRegex(self.shell("oxopt --version"), r"^oxopt \d")
        page = (self.prefix / "share/man/man1/oxopt.1").read_text()
        self.assertIn("EXAMPLES", page)
        self.assertIn(r"\-\-watch", page)


if __name__ == "__main__":
    main()
