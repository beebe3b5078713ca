"""The model version that serves."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock

from mlcore.assessment import Assessment
from mlcore.reader import Progress
from mlcore.scorer import Scorer
from moderation.actions.readings import store_readings
from moderation.actions.versions import ensure_active_version, folder_of
from moderation.models import ModelVersion

_loaded: dict[Path, Scorer] = {}
_loading = Lock()


def active_scorer(progress: Progress | None = None) -> tuple[ModelVersion, Scorer]:
    """Costs one query, unless another version has become active. Raises `ModelUnavailable`."""
    version = ensure_active_version()
    folder = folder_of(version)
    with _loading:
        if folder not in _loaded:
            scorer = Scorer.load(folder, progress=progress)
            _loaded.clear()
            _loaded[folder] = scorer
        return version, _loaded[folder]


def remember_readings(revision_ids: Sequence[int], assessments: Sequence[Assessment]) -> None:
    """Spares training a second pass through the encoder. The assessments are of one version."""
    if assessments:
        starter = ModelVersion.objects.values_list("starter", flat=True).get(
            name=assessments[0].model
        )
        store_readings(starter, revision_ids, [assessment.reading for assessment in assessments])
