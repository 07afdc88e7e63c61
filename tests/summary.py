"""Count the results in meson's test log. Each TAP line is a result; so is a test that has none."""
import json
import re
import sys
from collections import Counter
from pathlib import Path

TAP_LINE = re.compile(r"^(not )?ok\b(.*# SKIP)?", re.MULTILINE)
MESON_OUTCOMES = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}


def outcomes(result: str, output: str) -> list[str]:
    overall = MESON_OUTCOMES.get(result, "failed")
    found = ["failed" if failed else "skipped" if skipped else "passed"
             for failed, skipped in TAP_LINE.findall(output)]
    # A test can die between two of its lines.
    if not found or (overall == "failed" and "failed" not in found):
        found.append(overall)
    return found


def main() -> None:
    counts: Counter[str] = Counter()
    for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
        test = json.loads(line)
        counts.update(outcomes(test["result"], test.get("stdout", "")))
    if counts["skipped"]:
        print(f"{counts['skipped']} skipped")
    print(f"{counts['passed']} passed, {counts['failed']} failed")


if __name__ == "__main__":
    main()
