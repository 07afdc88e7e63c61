"""Nothing that oxopt gives depends on the number of threads."""
from lab_case import main
from service_case import ServiceCase


class Parallel(ServiceCase):
    def same_messages(self, status: int) -> str:
        first = self.oxopt("--check", "-j1", "main.ml", status=status)
        for jobs in ["2", "3", "8"] * 4:
            self.assertEqual(self.oxopt("--check", "-j", jobs, "main.ml", status=status), first)
        return first

    def test_executables_are_identical(self) -> None:
        self.generate_project(5)
        for flags in [["-O0", "-g"], ["-O3"]]:
            for jobs in ["1", "2", "7"]:
                self.oxopt(*flags, "-j", jobs, "main.ml", "-o", f"with{jobs}")
                self.assert_same_file("with1", f"with{jobs}")

    def test_errors_come_in_the_order_of_use(self) -> None:
        self.write_all({f"m{n}.ml": f'let v = {n} + "{n}"' for n in range(8)})
        self.write("main.ml", "".join(f"let _ = M{n}.v\n" for n in reversed(range(8))))
        files = [line.split('"')[1] for line in self.same_messages(2).splitlines()
                 if line.startswith("File")]
        self.assertEqual(files, [f"m{n}.ml" for n in reversed(range(8))])

    def test_a_cycle_has_one_report(self) -> None:
        padding = "let _ = List.map succ [ 1 ]\n" * 500
        self.write_all({"main.ml": padding + "let _ = A.v, B.v, C.v",
                        "a.ml": padding + "let v = B.v", "b.ml": padding + "let v = C.v",
                        "c.ml": "let v = A.v"})
        messages = self.same_messages(2)
        self.assertIn("cycle: A -> B -> C -> A", messages)
        self.assertEqual(messages.count("Error"), 1)

    def test_a_wrong_guess_is_silent(self) -> None:
        uses = "let _ = Broken.v\n" * 2000
        self.write_all({"main.ml": "module Broken = struct let v = 1 end\n" + uses,
                        "broken.ml": "let v = Main.missing + true"})
        self.assertEqual(self.same_messages(0), "")

    def test_a_long_chain_without_interfaces(self) -> None:
        self.write_all({f"m{n}.ml": f"let v = M{n + 1}.v + 1" for n in range(3000)})
        self.write_all({"m3000.ml": "let v = 0", "main.ml": "let v = M0.v"})
        for jobs in ["-j1", "-j4"]:
            self.assertEqual(self.oxopt("-i", jobs, "main.ml"), "val v : int\n")


if __name__ == "__main__":
    main()
