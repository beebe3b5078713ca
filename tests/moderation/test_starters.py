"""`heed models add`: an admin's own starter, and the one that an upgrade ships."""

import shutil
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from mlcore.starter.model import fingerprint
from moderation.actions import starters
from moderation.actions.reasons import add_reason
from moderation.actions.versions import ensure_active_version, models_root
from moderation.models import AuditEntry, ModelVersion, Outcome, Verdict
from moderation.queries import learning
from moderation.serving import active_scorer
from tests.community import CRISES, HOROSCOPES, ORDINARY, altered_starter
from tests.moderation.teaching import closed, decided, teach, train_here

OBLIQUE = [
    "I keep thinking everyone would be happier if I was not around anymore.",
    "I can't go on. Life is pointless and the pain never stops. This is goodbye.",
    "I have given my things away and I just want it all to end.",
]
"""Left to the model: no listed phrase would raise them."""


@pytest.fixture(autouse=True)
def _first_version(db):
    ensure_active_version()


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    def ship(shift):
        folder = altered_starter(tmp_path / "shipped", shift)
        for module in (starters, learning):
            monkeypatch.setattr(module, "SHIPPED", folder)
        return folder

    return ship


def models(*arguments):
    output = StringIO()
    call_command("models", *map(str, arguments), stdout=output, stderr=output)
    return output.getvalue()


def judge(staff, crises, others):
    for text in crises:
        closed(staff, decided(staff, text, Verdict.ESCALATE), Outcome.REFERRED)
    for text in others:
        decided(staff, text)


def test_with_too_few_labels_a_starter_waits_for_an_admin_and_cannot_go_below_the_floor(tmp_path):
    before = active_scorer()[1].assess(OBLIQUE)[0]
    folder = altered_starter(tmp_path / "own", -50)
    (folder / "posts.csv").write_text("text\nA private post\n")
    assert "heed models activate v2" in models("add", folder)
    assert active_scorer()[0].name == "v1"
    assert not list(models_root().rglob("*.csv"))
    shutil.rmtree(folder)

    models("activate", "v2")
    after = active_scorer()[1].assess(OBLIQUE)[0]
    assert (after.model, after.disturbing) == ("v2", before.disturbing)
    logged = AuditEntry.objects.filter(action__startswith="model.").order_by("id")
    assert [entry.action for entry in logged] == ["model.added", "model.activated"]


def test_an_upgrade_changes_nothing_until_its_starter_passes_with_what_was_learned(
    sole_staff, upgrade
):
    add_reason(actor=sole_staff, name="Horoscopes")
    teach(sole_staff, "horoscopes", HOROSCOPES[:10], [])
    judge(sole_staff, CRISES, ORDINARY[:60])
    trained = train_here().version
    folder = upgrade(0.01)
    assert "ships a different starter" in models("list")
    assert active_scorer()[0] == trained

    assert "passed the gate and now serves" in models("add", folder)
    version, scorer = active_scorer()
    assert version.starter == fingerprint(folder)
    horoscope, ordinary = scorer.assess([HOROSCOPES[20], ORDINARY[70]])
    assert horoscope.reasons["horoscopes"] > ordinary.reasons["horoscopes"]
    assert "different starter" not in models("list")
    models("activate", trained.name)
    assert active_scorer()[1].assess(OBLIQUE)[0].model == trained.name


def test_a_new_shipped_starter_that_misses_known_crises_is_refused(sole_staff, upgrade):
    judge(sole_staff, OBLIQUE, [])
    with pytest.raises(CommandError, match="did not pass the gate"):
        models("add", upgrade(-50))
    assert not ModelVersion.objects.filter(parent__isnull=False).exists()


def test_a_starter_that_floods_the_urgent_lane_is_refused(sole_staff, tmp_path):
    judge(sole_staff, CRISES, ORDINARY[:60])
    with pytest.raises(CommandError, match="did not pass the gate"):
        models("add", altered_starter(tmp_path / "own", 50))
    assert [each.name for each in (models_root() / "starters").iterdir()] == [fingerprint()]


def test_a_folder_that_is_no_starter_is_named(tmp_path):
    with pytest.raises(CommandError, match="does not hold a starter model"):
        models("add", tmp_path)


def test_adding_the_starter_in_use_mends_a_damaged_copy():
    next((models_root() / "starters").rglob("*.safetensors")).write_bytes(b"")
    with pytest.raises(CommandError, match="heed models add"):
        models("activate", "v1")
    assert "v1 already stands on that starter" in models("add")
    assert active_scorer()[1].assess(OBLIQUE)[0].model == "v1"
