"""After each edit, --watch redoes little, and gives what a cold build does."""
import random
import re
import signal
import subprocess
from dataclasses import dataclass

from lab_case import main
from service_case import OXOPT, ServiceCase

SUMMARY = re.compile(r"oxopt: (done|failed) in .* checked (\d+) of \d+ files(?:, generated (\d+))?")


@dataclass
class Round:
    status: int
    messages: str
    checked: int
    generated: int


class Watch(ServiceCase):
    def start(self, *flags: str) -> Round:
        self.flags = [*flags, "main.ml"]
        self.watcher = self.enterContext(subprocess.Popen(
            [OXOPT, "--watch", *self.flags, "-o", "warm"], cwd=self.folder, text=True,
            stderr=subprocess.PIPE))
        self.addCleanup(self.watcher.kill)
        return self.next_round()

    def next_round(self) -> Round:
        assert self.watcher.stderr
        signal.signal(signal.SIGALRM, lambda *_: self.fail("--watch did not answer"))
        signal.alarm(120)
        messages = ""
        while not (summary := SUMMARY.match(line := self.watcher.stderr.readline())):
            self.assertTrue(line, "--watch ended: " + messages)
            messages += line
        signal.alarm(0)
        status = 0 if summary[1] == "done" else 2
        done = Round(status, messages, int(summary[2]), int(summary[3] or 0))
        self.assertEqual(messages, self.oxopt(*self.flags, "-o", "cold", status=done.status))
        if done.status == 0 and "--check" not in self.flags:
            self.assert_same_file("warm", "cold")
        return done

    def save(self, name: str, text: str) -> Round:
        self.write("draft", text).rename(self.folder / name)
        return self.next_round()

    def remove(self, name: str) -> Round:
        (self.folder / name).unlink()
        return self.next_round()

    def test_a_body_costs_one_file_and_one_partition(self) -> None:
        self.generate_project(6)
        self.assertGreater(self.start("-O0").generated, 4)
        text = (self.folder / "m0000.ml").read_text()
        edited = self.save("m0000.ml", text.replace("seed x = mix x", "seed x = mix (x + 1)"))
        self.assertEqual((edited.checked, edited.generated), (1, 1))
        touched = self.save("m0001.ml", (self.folder / "m0001.ml").read_text())
        self.assertEqual((touched.checked, touched.generated), (0, 0))

    def test_a_type_costs_those_that_use_it(self) -> None:
        self.write_all({"main.ml": "let () = print_int (A.v + B.v)", "a.ml": "let v = Base.v + 1",
                        "b.ml": "let v = 2", "base.ml": "let v = 1"})
        self.start("--check")
        self.assertEqual(self.save("base.ml", "let v = 1 let w = 2").checked, 2)
        self.assertIn('"a.ml"', self.save("base.ml", "let v = true").messages)
        self.assertEqual(self.save("base.ml", "let v = 3").status, 0)
        self.assertEqual(self.save("main.ml", "let () = (").status, 2)
        self.assertEqual(self.save("main.ml", "let () = print_int (A.v * B.v)").checked, 1)

    def test_files_that_come_and_go(self) -> None:
        self.write_all({"main.ml": "let () = print_int (List.length [] + A.v)",
                        "lib/a.ml": "let v = 1"})
        self.start("-O0", "-I", "lib")
        self.assertEqual(self.save("list.ml", "let length _ = 7").status, 0)
        self.assertEqual(self.save("lib/a.mli", "").status, 2)
        self.assertEqual(self.save("a.ml", "let v = 5").status, 0)
        self.assertEqual(self.remove("lib/a.mli").status, 0)
        self.assertEqual(self.remove("list.ml").status, 0)
        self.assertEqual(self.remove("a.ml").status, 0)
        self.assertEqual(self.remove("lib/a.ml").status, 2)

    def test_links_and_c_files(self) -> None:
        self.write_all({"main.ml": 'external f : int -> int = "f" let () = exit (f A.v)',
                        "far/real.ml": "let v = 1", "c/f.c": "long f(long x) { return x; }"})
        (self.folder / "a.ml").symlink_to("far/real.ml")
        self.start("-O0", "c/f.c")
        self.save("far/real.ml", "let v = 2")
        self.save("c/f.c", "long f(long x) { return x + 2; }")
        self.run_command("./warm", status=3)

    def test_notes_follow_a_declaration_that_moves(self) -> None:
        self.write_all({"main.ml": "module M : B.S = struct end", "b.ml": "include A",
                        "a.ml": "module type S = sig val v : int end"})
        self.assertIn('"a.ml", line 1', self.start("--check").messages)
        moved = self.save("a.ml", "\n\nmodule type S = sig val v : int end")
        self.assertIn('"a.ml", line 3', moved.messages)

    def test_random_edits(self) -> None:
        chance = random.Random(7)
        count = 5

        def module(index: int) -> str:
            later = f"M{chance.randrange(index + 1, count)}" if index + 1 < count else "Base"
            number = chance.randrange(9)
            return "\n" * chance.randrange(3) + chance.choice([
                f"include {later}",
                f"type t = {later}.t let v = {later}.v let n x = {later}.n x + {number}",
                f"type t = A | B of {later}.t let v = B {later}.v let n (B x) = {later}.n x",
                f"type t = {{ f : float; i : int }} let v = {{ f = 1.; i = {later}.(n v) }}\n"
                "let n r = r.i",
                f"module Inner = {later} type t = Inner.t list let v = [ Inner.v ]\n"
                "let n l = Inner.n (List.hd l)",
            ] * 3 + ["let v = M0.v", "let v ="])

        self.write_all({f"m{index}.ml": module(index) for index in range(count)})
        self.write_all({"base.ml": "type t = int let v = 1 let n x = x + 0",
                        "main.ml": "let () = print_int (M0.(n v) + M2.(n v))"})
        statuses = [self.start("-O0", "-g").status]
        for _ in range(40):
            index = chance.randrange(count)
            if chance.random() < 0.8:
                done = self.save(f"m{index}.ml", module(index))
            elif (self.folder / f"m{index}.mli").exists():
                done = self.remove(f"m{index}.mli")
            else:
                done = self.save(f"m{index}.mli", "type t val v : t val n : t -> int")
            statuses.append(done.status)
        self.assertGreater(statuses.count(0), 10)
        self.assertIn(2, statuses)


if __name__ == "__main__":
    main()
