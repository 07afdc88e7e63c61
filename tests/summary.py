"""Count the results in meson's JUnit log, in which each line of a TAP test is a case."""
import sys
from collections import Counter
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    return "passed" if case.find("skipped") is None else "skipped"


def main() -> None:
    counts = Counter(outcome(case) for case in ElementTree.parse(sys.argv[1]).iter("testcase"))
    if counts["skipped"]:
        print(f"{counts['skipped']} skipped")
    print(f"{counts['passed']} passed, {counts['failed']} failed")


if __name__ == "__main__":
    main()
