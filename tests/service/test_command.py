"""What oxopt says when it cannot do as it is asked."""
import os
import pty
import subprocess

from lab_case import main
from service_case import OXOPT, ServiceCase


class Command(ServiceCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("main.ml", "let () = print_int 1")

    def test_bad_arguments(self) -> None:
        for arguments, cause in [
            (["-j", "0"], "-j takes a number"),
            (["-j", "two"], "-j takes a number"),
            (["--cpu=i386"], "--cpu takes an x86-64 CPU"),
            (["--skip-pass=closure-entries"], "cannot be skipped"),
            (["--skip-pass=nothing"], "no pass named 'nothing'"),
            (["--dump-ir=nothing"], "no pass named 'nothing'"),
            (["-output-complete-obj"], "ends in .o"),
            (["-o", "."], "is a folder"),
            (["-o", "missing/a"], "in the folder missing: No such file"),
            (["-cc", "no-such-compiler"], "cannot run no-such-compiler"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.oxopt("main.ml", *arguments, status=2))

    def test_a_source_is_never_overwritten(self) -> None:
        self.assertIn("is a source file", self.oxopt("main.ml", "-o", "main.ml", status=2))
        self.assertEqual((self.folder / "main.ml").read_text(), "let () = print_int 1")

    def test_a_read_only_folder(self) -> None:
        (self.folder / "locked").mkdir(0o555)
        # Root may write anywhere, unless it gives that right up.
        limit = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
        self.assertIn("in the folder locked: Permission denied. Name another place with -o",
                      self.run_command(*limit, OXOPT, "main.ml", "-o", "locked/a", status=2))

    def test_a_missing_linker(self) -> None:
        self.assertIn("Install binutils",
                      self.run_command("env", f"PATH={self.folder}", OXOPT, "main.ml", status=2))

    def test_a_missing_stub_is_named(self) -> None:
        self.write("main.ml", 'external f : unit -> unit = "absent" let () = f ()')
        self.assertIn("undefined reference to 'absent'", self.oxopt("main.ml", status=2))

    def test_many_threads_in_little_address_space(self) -> None:
        self.write("main.ml", 'let () = Scanf.sscanf "1" "%d" (Format.printf "%d")')
        self.run_command("prlimit", "--as=1000000000", OXOPT, "-O0", "-j64", "main.ml")

    def test_colour(self) -> None:
        def on_terminal(**variables: str) -> bytes:
            screen, terminal = pty.openpty()
            subprocess.run([OXOPT, "none.ml"], stderr=terminal, env={"TERM": "xterm", **variables},
                           check=False)
            os.close(terminal)
            with os.fdopen(screen, "rb", buffering=0) as output:
                return output.read(1000) or b""

        self.assertIn(b"mError\033[0m: There is no file", on_terminal())
        self.assertIn(b"Error: There is no file", on_terminal(NO_COLOR="1"))
        self.assertNotIn("\033", self.oxopt("none.ml", status=2))


if __name__ == "__main__":
    main()
