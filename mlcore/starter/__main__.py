"""`python -m mlcore.starter`: build a starter, or add a source to one."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import get_args

from mlcore.assessment import ModelUnavailable
from mlcore.encoder.architecture import Formulation
from mlcore.encoder.network import hush_transformers
from mlcore.rows import BadFile
from mlcore.starter.manifest import MANIFEST
from mlcore.starter.model import SHIPPED
from mlcore.starter.recipe.build import add_source, build
from mlcore.starter.recipe.corpus import read_corpus
from mlcore.starter.recipe.own_source import read_source
from mlcore.starter.recipe.presets import PRESETS

FORMULATIONS = get_args(Formulation)


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if (options.out / MANIFEST).exists():
        parser.error(f"{options.out} already holds a starter. Remove it, or name another folder.")
    for _, formulation, _ in options.source:
        if formulation not in FORMULATIONS:
            parser.error(f"{formulation!r} is not one of {', '.join(FORMULATIONS)}.")
    hush_transformers()
    try:
        options.run(options)
    except (BadFile, ModelUnavailable, OSError, ValueError) as error:
        sys.exit(str(error))
    print(options.out)


def _build(options: argparse.Namespace) -> None:
    own = [read_source(name, kind, Path(file)) for name, kind, file in options.source]
    preset = PRESETS[options.preset]
    architecture = preset.architecture
    architecture = replace(architecture, sources=(*architecture.sources, *(s for s, _ in own)))
    if options.base:
        base = Path(options.base)
        name = str(base.resolve()) if base.is_dir() else options.base
        architecture = replace(architecture, base=name, revision=None)
    settings = replace(preset.settings, max_epochs=options.epochs or preset.settings.max_epochs)
    pools = [pool.scaled(options.share) for pool in read_corpus(options.data)]
    preset = replace(preset, architecture=architecture, settings=settings)
    build(preset, [*pools, *(pool for _, pool in own)], options.out, _report)


def _add(options: argparse.Namespace) -> None:
    [(name, formulation, file)] = options.source
    add_source(options.to, *read_source(name, formulation, Path(file)), options.out, _report)


def _report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m mlcore.starter")
    commands = parser.add_subparsers(required=True)
    new = commands.add_parser("build", help="train a starter on the public and invented data")
    new.set_defaults(run=_build)
    new.add_argument("--data", type=Path, required=True, help="the folder that holds open/")
    new.add_argument("--preset", choices=PRESETS, default="shared")
    new.add_argument(
        "--base", help="a BERT-family model's name or folder, in place of the preset's"
    )
    new.add_argument("--epochs", type=int, help="the most epochs, in place of the preset's")
    new.add_argument("--share", type=float, default=1.0, help="of each epoch's rows, for a trial")
    add = commands.add_parser("add", help="copy a starter, with one more encoder for your source")
    add.set_defaults(run=_add)
    add.add_argument("--to", type=Path, default=SHIPPED, help="the starter; the shipped by default")
    for command in (new, add):
        command.add_argument("--out", type=Path, required=True, help="the folder to write")
        command.add_argument(
            "--source",
            nargs=3,
            action="append",
            default=[],
            required=command is add,
            metavar=("NAME", "FORMULATION", "FILE"),
            help=f"rows of text and label, learned as one of: {', '.join(FORMULATIONS)}",
        )
    return parser


if __name__ == "__main__":
    main()
