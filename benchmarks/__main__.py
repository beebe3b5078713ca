"""Run one benchmark. It prints Markdown tables, and exits with 1 if a target is missed."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

BENCHMARKS = {
    "starter": "the starter's accuracy with no labels, beside toxic-bert's",
    "learning": "how well and how fast a new reason is learned",
    "papers": "MTLHealth's ablations, and the forum paper's models and augmentation",
    "speed": "scoring throughput, beside toxic-bert's",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    commands = parser.add_subparsers(dest="name", required=True)
    for name, summary in BENCHMARKS.items():
        commands.add_parser(name, help=summary).add_argument(
            "--data", type=Path, required=True, help="the folder that holds open/ and tasks/"
        )
    options = parser.parse_args()
    for part in ("open", "tasks"):
        if not (options.data / part).is_dir():
            parser.error(f"{options.data} has no folder {part}/. See docs/data.md.")
    missed = import_module(f"benchmarks.{options.name}").run(options.data)
    for target in missed:
        print(f"Missed: {target}", file=sys.stderr)
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
