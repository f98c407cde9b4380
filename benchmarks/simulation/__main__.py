"""Runs the studies, and prints their tables or writes them into the manual."""

import argparse
import re
from pathlib import Path

from benchmarks.simulation import (
    audited,
    constrained,
    deciding,
    gaps,
    queries,
    rare,
    reported,
    scores,
    tuning,
    weak,
)

PAGE = Path(__file__).parents[2] / "docs" / "simulation.md"
SETS = {
    "search": ("Searches", [weak, rare]),
    "reported": (
        "Reported only",
        [reported, audited, constrained, deciding, gaps, queries, scores],
    ),
    "tuning": ("Used for tuning", [tuning]),
}
MOST_LISTED = 6


def rate_text(rate):
    metric = f"`{rate.metric}` " if rate.metric else ""
    percent = f"**{rate.percent:.1f}**" if rate.misses else f"{rate.percent:.1f}"
    return metric + percent + ("" if rate.width is None else f" ×{rate.width:.1f}")


def cell(rates):
    """Every rate or, of many coverages, the three lowest and any others that miss."""
    if len(rates) <= MOST_LISTED:
        return ", ".join(map(rate_text, rates))
    lowest = sorted(rates)[: max(3, sum(rate.misses for rate in rates))]
    return f"Lowest of {len(rates)}: {', '.join(map(rate_text, lowest))}"


def table(label, study, cases, runs):
    rows = [(case[0].name, study(*case, runs=runs)) for case in cases]
    header = ["Population", *rows[0][1]]
    lines = [header, ["---"] * len(header)]
    lines += [[name, *map(cell, columns.values())] for name, columns in rows]
    rates = [rate for _, columns in rows for column in columns.values() for rate in column]
    caption = f"{label}: {study.__doc__}. Misses: {sum(rate.misses for rate in rates)}."
    return "\n".join([caption, "", *(f"| {' | '.join(line)} |" for line in lines)])


def write(name, text):
    """Replaces what stands between the table's markers in the page."""
    between = re.compile(f"(<!-- {name} -->).*?(<!-- end -->)", re.DOTALL)
    page, places = between.subn(lambda m: f"{m[1]}\n\n{text}\n\n{m[2]}", PAGE.read_text("utf-8"))
    if places != 1:
        raise SystemExit(f"{PAGE} needs one <!-- {name} --> line, followed by <!-- end -->.")
    PAGE.write_text(page, "utf-8")


def main():
    tables = {
        f"{name} {study.__name__}": (label, study, cases, module.RUNS)
        for name, (label, modules) in SETS.items()
        for module in modules
        for study, cases in module.CASES.items()
    }
    words = sorted({word for name in tables for word in name.split()})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"a set, a study or both: {', '.join(words)}")
    parser.add_argument("--write", action="store_true", help=f"refresh the tables in {PAGE.name}")
    options = parser.parse_args()
    chosen = [name for name in tables if set(options.only) <= set(name.split())]
    if not chosen:
        parser.error(f"no such table; name a set, a study or both: {', '.join(words)}")
    for name in chosen:
        text = table(*tables[name])
        print(f"## {name}\n\n{text}\n", flush=True)
        if options.write:
            write(name, text)


if __name__ == "__main__":
    main()
