"""What the tests of the compiler service share. They need tests/lab on PYTHONPATH."""
from pathlib import Path

from lab_case import BUILD, ROOT, LabCase

OXOPT = BUILD / "compiler/driver/oxopt"


class ServiceCase(LabCase):
    def oxopt(self, *arguments: str | Path, status: int = 0) -> str:
        return self.run_command(OXOPT, *arguments, status=status)

    def write_all(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            self.write(name, text)

    def generate_project(self, modules: int) -> None:
        self.oxopt("-O0", ROOT / "benchmarks/project/generate.ml", "-o", "generate")
        self.run_command("./generate", ".", str(modules))

    def assert_same_file(self, first: str, second: str) -> None:
        self.assertTrue((self.folder / first).read_bytes() == (self.folder / second).read_bytes(),
                        f"{first} and {second} differ")
