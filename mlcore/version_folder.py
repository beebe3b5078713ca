"""Model versions on disk: safetensors and JSON, written whole and never changed.

versions/NAME/version.json         the format, the starters, calibration, the ensemble's refit
versions/NAME/report.json          what the gate did, with its figures
versions/NAME/HASH.safetensors     the learned reasons' weights; what they share is there once
starters/FINGERPRINT/              shared by versions, so that they outlive an upgrade
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlcore.assessment import ModelUnavailable
from mlcore.classifiers.blend import CLASSIFIERS
from mlcore.classifiers.shelf import Shelf
from mlcore.disturbing import Ensemble
from mlcore.evaluation.calibration import Calibration
from mlcore.starter.model import fingerprint
from mlcore.version import Footing, Head, Provenance, Refit, Version

FORMAT = 1


def version_folder(root: Path, name: str) -> Path:
    return root / "versions" / name


def starter_folder(root: Path, name: str) -> Path:
    return root / "starters" / name


def root_of(folder: Path) -> Path:
    """The folder of models that a version's folder is in."""
    return folder.resolve().parent.parent


def keep_starter(root: Path, source: Path) -> None:
    """Copies a starter in, unless a sound copy is there."""
    target = starter_folder(root, fingerprint(source))
    if target.exists():
        with suppress(ModelUnavailable):
            if fingerprint(target) == target.name:
                return
        shutil.rmtree(target)
    with _whole_or_nothing(target) as staging:
        # Nothing else, since an admin's folder may also hold the posts that it was built from.
        for path in (*source.rglob("*.json"), *source.rglob("*.safetensors")):
            copy = staging / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)


def write_version(folder: Path, version: Version, report: Mapping[str, Any]) -> None:
    if folder.exists():
        raise FileExistsError(f"{folder} exists, and a model version is never changed.")
    with _whole_or_nothing(folder) as staging:
        shelf = Shelf(staging, folder.parent)
        heads = {slug: _write_head(shelf, head) for slug, head in version.heads.items()}
        refit = version.refit and {
            "ensemble": version.refit.ensemble.to_json(),
            "provenance": asdict(version.refit.provenance),
        }
        manifest = {
            "format": FORMAT,
            "footing": asdict(version.footing),
            "heads": heads,
            "refit": refit,
        }
        for name, content in (("version.json", manifest), ("report.json", report)):
            (staging / name).write_text(json.dumps(content, indent=1), encoding="utf-8")


def read_version(folder: Path) -> Version:
    try:
        manifest = json.loads((folder / "version.json").read_bytes())
        if manifest["format"] != FORMAT:
            raise ModelUnavailable(
                f"Model version {folder.name} has format {manifest['format']}, and this Heed "
                f"reads format {FORMAT}. Upgrade Heed, or activate another version."
            )
        refit = manifest["refit"]
        return Version(
            Footing(**manifest["footing"]),
            {slug: _read_head(folder, slug, entry) for slug, entry in manifest["heads"].items()},
            refit
            and Refit(Ensemble.from_json(refit["ensemble"]), Provenance(**refit["provenance"])),
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelUnavailable(
            f"Model version {folder.name} is missing or damaged ({error}). Restore {folder} "
            "from a backup, or activate another version: see `heed models list`."
        ) from error


def _write_head(shelf: Shelf, head: Head) -> dict[str, Any]:
    return {
        "kind": head.kind,
        "classifier": head.classifier.save(shelf),
        "calibration": asdict(head.calibration),
        "provenance": asdict(head.provenance),
    }


def _read_head(folder: Path, slug: str, entry: Mapping[str, Any]) -> Head:
    return Head(
        entry["kind"],
        CLASSIFIERS[entry["kind"]].load(entry["classifier"], Shelf(folder), reason=slug),
        Calibration(**entry["calibration"]),
        Provenance(**entry["provenance"]),
    )


@contextmanager
def _whole_or_nothing(target: Path) -> Iterator[Path]:
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".writing-", dir=target.parent) as scratch:
        staging = Path(scratch, "folder")
        staging.mkdir()
        yield staging
        # A row will soon name this folder, so its files must survive a power cut first.
        for path in filter(Path.is_file, staging.rglob("*")):
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        try:
            staging.rename(target)
        except OSError:
            # Two processes may keep the same starter at once, and either copy will do.
            if not target.exists():
                raise
