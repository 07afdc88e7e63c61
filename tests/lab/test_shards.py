"""Cutting a sweep into shards, and merging them."""
from lab_case import HASTY, LabCase, main, stored_row

NAMES = ["a", "b", "c"]


class Shards(LabCase):
    def sweep_shards(self, count: int) -> list[str]:
        for name in NAMES:
            self.write(f"{name}/workload.yaml", "run: [echo]\nargs: ['{size}']\nsizes: [1, 2]\n")
        for number in range(1, count + 1):
            self.oxlab("sweep", *NAMES, f"--shard={number}/{count}", f"--out=s{number}", *HASTY)
        return [f"s{number}" for number in range(1, count + 1)]

    def workloads(self, out: str) -> str:
        return "".join(row["workload"] for row in self.results(out)["results"])

    def test_each_workload_is_whole_in_one_shard_and_merging_restores_the_order(self) -> None:
        shards = self.sweep_shards(2)
        self.assertEqual([self.workloads(shard) for shard in shards], ["aacc", "bb"])
        self.write("s2/asm/b.s", "ret")
        self.oxlab("merge", *reversed(shards))
        self.assertEqual(self.workloads("oxlab-out"), "aabbcc")
        for name in ["report.html", "asm/b.s"]:
            self.assertTrue((self.folder / "oxlab-out" / name).exists())

    def test_a_missing_shard_is_named_and_an_empty_one_is_not_missing(self) -> None:
        shards = self.sweep_shards(4)
        self.oxlab("merge", *shards)
        self.assertIn("shards are missing: 2/4", self.oxlab("merge", "s1", "s3", "s4", status=1))
        self.assertIn("missing shards", (self.folder / "oxlab-out/report.html").read_text())

    def test_parts_that_do_not_fit_are_refused(self) -> None:
        self.write_results("one", [stored_row("boxed-heap", 1)], shard=1, shard_count=2)
        self.write_results("other", [stored_row("boxed-heap", 1)], shard=2, shard_count=3)
        self.assertIn("both hold the workload pi", self.oxlab("merge", "one", "one", status=2))
        self.assertIn("not parts of one sweep", self.oxlab("merge", "one", "other", status=2))
        for shard in ["0/2", "3/2", "1", "a/b"]:
            self.assertIn("--shard takes K/N", self.oxlab("sweep", "--shard", shard, status=2))

    def test_each_workload_keeps_its_own_machine(self) -> None:
        for name, cpu, seconds in [("a", "Fast", 1), ("b", "Slow", 9)]:
            self.write_results(name, [stored_row("boxed-heap", seconds, workload=name)],
                               machine={"cpu": cpu, "cpus": "2"})
        self.assertIn("cpu: Slow", self.oxlab("merge", "a", "b"))
        self.assertEqual(self.results()["machine"], {"cpus": "2"})
        rows = [stored_row("boxed-heap", 1, workload=name) for name in "ab"]
        self.write_results("old", rows, machine={"cpu": "Fast", "cpus": "2"})
        output = self.oxlab("compare", "old", "oxlab-out")
        self.assertEqual(output.count("wall_seconds"), 1, output)
        self.assertIn("the new from 2 x Slow", output)


if __name__ == "__main__":
    main()
