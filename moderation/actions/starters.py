"""Puts another starter through the gate: one that an admin built, or an upgrade shipped."""

from dataclasses import dataclass
from pathlib import Path

from django.db import transaction

from mlcore.assessment import ModelUnavailable
from mlcore.learning.new_starter import Contender, is_proven, judge_starter
from mlcore.learning.report import Report, Result
from mlcore.reader import Progress, Reader, open_starter
from mlcore.scorer import Scorer
from mlcore.starter.model import SHIPPED, fingerprint
from mlcore.version import Footing, Version
from mlcore.version_folder import keep_starter
from moderation.actions.audit import audit
from moderation.actions.findings import learned_after
from moderation.actions.readings import read_revisions
from moderation.actions.training import learn
from moderation.actions.versions import (
    add_version,
    ensure_active_version,
    folder_of,
    models_root,
    promote,
)
from moderation.models import CachedReading, ModelVersion
from moderation.queries.labels import current_labels
from moderation.queries.learning import training_plan


@dataclass(frozen=True)
class Addition:
    report: Report
    version: ModelVersion | None
    """None if it failed the gate. Inactive if there were too few labels to judge it."""
    is_new: bool = True


def add_starter(folder: Path, progress: Progress) -> Addition:
    footing = Footing(fingerprint(folder), floor=fingerprint(SHIPPED))
    parent = ensure_active_version()
    if footing.key == parent.starter:
        _keep(folder)  # Mends the install's copy, if that is damaged.
        return Addition(Report(), parent, is_new=False)

    reader = Reader(*(open_starter(each, progress=progress) for each in (folder, SHIPPED)))
    labels = current_labels()
    version, report, posts = learn(Version(footing), reader, labels, training_plan(), progress)
    learned = learned_after(report, {})
    try:
        active = Scorer.load(folder_of(parent), progress=progress)
    except ModelUnavailable as error:
        # An admin must be able to replace a model that no longer loads.
        progress(f"{parent.name} cannot be compared with it. {error}")
        proven = False
    else:
        old_posts = read_revisions(labels.revision_ids, active.reader, parent.starter, progress)
        new, old = Contender(version, posts), Contender(active.version, old_posts)
        report = judge_starter(new, old, labels.by_slug, labels.safety_thresholds)
        proven = is_proven(report, version, active.version)
        if report.slugs(Result.FAILED):
            if not ModelVersion.objects.filter(starter=footing.key).exists():
                CachedReading.objects.filter(starter=footing.key).delete()
            return Addition(report, None)

    _keep(folder)
    is_shipped = footing.starter == footing.floor
    origin = ModelVersion.Origin.SHIPPED if is_shipped else ModelVersion.Origin.ADDED
    with transaction.atomic():
        row = add_version(version, report, origin, parent=parent, learned=learned)
        audit("model.added", row, actor=None, after={"starter": footing.key, "proven": proven})
        if proven:
            promote(row, actor=None)
    return Addition(report, row)


def _keep(folder: Path) -> None:
    for each in (folder, SHIPPED):
        keep_starter(models_root(), each)
