"""``python -m tests.benchmarks [TOPIC [TEXT]]`` prints each feature beside its baseline, as Markdown."""

import importlib
import pkgutil
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.harness import measure

HEADER = "| Feature | Time | Peak memory | Baseline | Its time | Ratio | Target |\n" + "|---" * 7 + "|"


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def row(comparison):
    compared = comparison.agree is not None
    ours = measure(comparison.ours, keep_result=compared)
    cells = [comparison.feature, duration(ours.seconds), f"{ours.megabytes:.0f} MB", "", "", ""]
    targets = []
    if comparison.baseline is not None:
        theirs = measure(comparison.baseline, keep_result=compared)
        if compared and not comparison.agree(ours.result, theirs.result):
            raise SystemExit(f"{comparison.feature}: the result differs from the baseline's")
        ratio = theirs.seconds / ours.seconds
        shown = f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2g}×"
        cells[3:] = comparison.baseline_name, duration(theirs.seconds), shown
        if comparison.target is not None:
            targets.append((f"{comparison.target:g}×", ratio >= comparison.target))
    if comparison.seconds is not None:
        targets.append((f"{comparison.seconds:g} s", ours.seconds <= comparison.seconds))
    cells.append(", ".join(f"{target} {'met' if met else '**missed**'}" for target, met in targets))
    return f"| {' | '.join(cells)} |"


def main(topic=None, text=""):
    if topic is None:
        # A process a topic keeps one topic's imports and data out of the next one's memory figures.
        for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
            if module.name.startswith("bench_"):
                command = [sys.executable, "-m", "tests.benchmarks", module.name.removeprefix("bench_")]
                subprocess.run(command, check=True)
        return
    module = importlib.import_module(f"tests.benchmarks.bench_{topic}")
    print(f"\n## {module.__doc__.splitlines()[0].rstrip('.')}\n\n{HEADER}", flush=True)
    for comparison in module.comparisons():
        if text in comparison.feature:
            print(row(comparison), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
