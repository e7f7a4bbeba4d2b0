"""Fails if the measured runs took less than some percentage of the branches under a path."""

import json
import sys
import tempfile
from pathlib import Path

from coverage import Coverage


def main(least: float, include: str = "*") -> None:
    """Combine the data of every process, and print the share."""
    measured = Coverage()
    measured.load()  # what an earlier check combined
    measured.combine()
    measured.save()
    with tempfile.TemporaryDirectory() as folder:
        measured.json_report(outfile=str(report := Path(folder, "report.json")), include=include)
        totals = json.loads(report.read_text(encoding="utf-8"))["totals"]
    taken, branches = totals["covered_branches"], totals["num_branches"]
    sys.stdout.write(f"{taken} of {branches} branches in {include}: {taken / branches:.1%}\n")
    if 100 * taken < least * branches:
        sys.exit(f"That is below {least}%. `coverage report --show-missing` lists the rest.")


if __name__ == "__main__":
    main(float(sys.argv[1]), *sys.argv[2:])
