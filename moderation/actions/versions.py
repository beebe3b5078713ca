"""Adds model versions, and changes which one serves."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from mlcore.assessment import ModelUnavailable
from mlcore.learning.report import Report
from mlcore.scorer import Scorer
from mlcore.starter.model import SHIPPED, fingerprint
from mlcore.version import Footing, Version
from mlcore.version_folder import keep_starter, version_folder, write_version
from moderation.access import require
from moderation.actions.audit import audit
from moderation.actions.locks import lock_install
from moderation.models import ModelVersion, Role, User
from moderation.refusals import Refused


def models_root() -> Path:
    return Path(settings.DATA_DIR) / "models"


def folder_of(version: ModelVersion) -> Path:
    return version_folder(models_root(), version.name)


def ensure_active_version() -> ModelVersion:
    """On a new install, the shipped starter becomes the first version."""
    if version := ModelVersion.objects.filter(active=True).first():
        return version
    shipped = fingerprint(SHIPPED)
    try:
        with transaction.atomic():
            lock_install()
            if not ModelVersion.objects.filter(active=True).exists():
                keep_starter(models_root(), SHIPPED)
                first = Version(Footing(shipped, shipped))
                row = add_version(first, Report(), ModelVersion.Origin.SHIPPED, parent=None)
                ModelVersion.objects.filter(pk=row.pk).update(active=True)
            return ModelVersion.objects.get(active=True)
    except OSError as error:
        raise ModelUnavailable(f"The model cannot be saved in {models_root()}: {error}") from error


def add_version(
    version: Version,
    report: Report,
    origin: ModelVersion.Origin,
    *,
    parent: ModelVersion | None,
    learned: Mapping[str, Any] | None = None,
) -> ModelVersion:
    """Saves it without activating it. Call it in a transaction."""
    lock_install()
    row = ModelVersion.objects.create(
        name=f"v{ModelVersion.objects.count() + 1}",
        origin=origin,
        starter=version.footing.key,
        parent=parent,
        report=report.to_json(),
        learned=learned or {},
    )
    # A process that died between writing a folder and committing its row leaves that folder.
    shutil.rmtree(folder_of(row), ignore_errors=True)
    write_version(folder_of(row), version, row.report)
    return row


def promote(version: ModelVersion, *, actor: User | None) -> None:
    """Activates a version that passed the gate against its parent. Call it in a transaction."""
    if _lock_active() != version.parent:
        raise Refused(
            "version_changed",
            "Another version was activated meanwhile, so this one was judged against the wrong "
            "model and has been dropped. Try again.",
        )
    _switch(version, "model.promoted", actor=actor)


def activate_version(name: str, *, actor: User | None) -> ModelVersion:
    """An admin's own choice, such as a rollback. `actor` is None on the command line."""
    if actor:
        require(actor, Role.ADMIN)
    version = ModelVersion.objects.filter(name=name).first()
    if version is None:
        raise Refused("no_version", f"There is no model version {name!r}. See `heed models list`.")
    try:
        Scorer.load(folder_of(version))
    except ModelUnavailable as error:
        raise Refused("model_unavailable", str(error)) from error
    with transaction.atomic():
        if _lock_active() != version:
            _switch(version, "model.activated", actor=actor)
            ModelVersion.objects.filter(pk=version.pk).update(chosen_at=timezone.now())
    return version


def _lock_active() -> ModelVersion:
    lock_install()
    return ModelVersion.objects.get(active=True)


def _switch(version: ModelVersion, action: str, *, actor: User | None) -> None:
    before = ModelVersion.objects.get(active=True)
    ModelVersion.objects.filter(pk=before.pk).update(active=False)
    version.active = True
    version.save(update_fields=["active"])
    audit(action, version, actor=actor, before={"name": before.name}, after={"name": version.name})
