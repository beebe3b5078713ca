from datetime import timedelta

import numpy as np
import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from mlcore.assessment import DISTURBING
from mlcore.evaluation.metrics import auc
from mlcore.learning.report import Report, Result
from mlcore.starter.model import Starter
from moderation.actions.reasons import add_reason
from moderation.actions.training import request_training
from moderation.actions.training_settings import set_schedule
from moderation.actions.versions import activate_version, ensure_active_version, models_root
from moderation.jobs import training as job
from moderation.models import (
    AuditEntry,
    CachedReading,
    Content,
    Outcome,
    TrainingRun,
    Verdict,
)
from moderation.refusals import Refused
from moderation.serving import active_scorer, remember_readings
from tests.community import HOROSCOPES, LONELY, ORDINARY, OTHER_HOROSCOPES
from tests.moderation.teaching import closed, decided, teach, train_here

State, Trigger = TrainingRun.State, TrainingRun.Trigger


@pytest.fixture(autouse=True)
def first_version(db):
    return ensure_active_version()


@pytest.fixture
def horoscopes(sole_staff):
    add_reason(actor=sole_staff, name="Horoscopes")
    teach(sole_staff, "horoscopes", HOROSCOPES[:10], ORDINARY[:12])


def assess(texts):
    return active_scorer()[1].assess(texts)


def results(run):
    return {finding.slug: finding.result for finding in Report.from_json(run.report).findings}


def test_ten_rejections_put_unseen_posts_of_their_kind_first(horoscopes):
    assert "horoscopes" not in assess(["Hello"])[0].reasons
    run = train_here()
    assert (run.state, results(run)["horoscopes"]) == (State.PROMOTED, Result.PROVISIONAL)
    assert active_scorer()[0] == run.version
    wanted = [*HOROSCOPES[10:30], *OTHER_HOROSCOPES]
    texts = [*ORDINARY[20:80], *wanted]
    scores = dict(zip(texts, (each.reasons["horoscopes"] for each in assess(texts)), strict=True))
    assert set(sorted(texts, key=scores.get)[-15:]) <= set(wanted)
    assert auc([text in wanted for text in texts], list(scores.values())) > 0.95


def test_responders_verdicts_refit_the_ensemble(sole_staff):
    for text in LONELY[:30]:
        closed(sole_staff, decided(sole_staff, text, Verdict.ESCALATE), Outcome.SUPPORTED)
    for text in ORDINARY[:150]:
        decided(sole_staff, text)
    assert results(train_here())[DISTURBING] is Result.PROVISIONAL

    def rises(texts):
        return np.array([each.disturbing - each.reading.disturbing for each in assess(texts)])

    like_the_concerns, ordinary = rises(LONELY[30:]), rises(ORDINARY[150:200])
    assert min(like_the_concerns.min(), ordinary.min()) >= 0
    assert like_the_concerns.mean() > ordinary.mean() + 0.05


def test_no_word_of_a_post_is_in_a_version_or_a_report(sole_staff):
    add_reason(actor=sole_staff, name="Fortune")
    marked = [f"{text} zqxwombat" for text in HOROSCOPES[:10]]
    teach(sole_staff, "fortune", marked, ORDINARY[:12])
    run = train_here()
    files = [path for path in (models_root() / "versions").rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".safetensors"}
    stored = b"".join(path.read_bytes() for path in files) + f"{run.report}{run.message}".encode()
    for word in ("zqxwombat", "wombat", "retrograde", "netball"):
        assert not any(word.encode(code) in stored for code in ("utf-8", "utf-16-le", "utf-32-le"))


def test_too_few_labels_leave_the_model_serving_and_say_what_is_missing(sole_staff, first_version):
    teach(sole_staff, "spam", HOROSCOPES[:3], ORDINARY[:6])
    run = train_here()
    assert (run.state, active_scorer()[0]) == (State.UNCHANGED, first_version)
    assert "too few decisions" in run.message
    assert "Needs at least 2 more posts of this kind." in str(run.report)


def test_training_reuses_what_scoring_has_read(horoscopes, monkeypatch):
    ids, texts = zip(*Content.objects.values_list("revision", "text"), strict=True)
    remember_readings(ids, assess(texts))
    remember_readings(ids, assess(texts))
    assert CachedReading.objects.count() == len(ids)
    monkeypatch.setattr(Starter, "read", lambda *_: pytest.fail("A cached post was read again"))
    assert train_here().state == State.PROMOTED


def test_a_post_erased_while_it_is_read_leaves_no_embedding(horoscopes):
    erased = Content.objects.first().pk

    def erase(step):
        if step.startswith("Reading posts"):
            Content.objects.filter(pk=erased).delete()

    with pytest.raises(Refused, match="erased"):
        train_here(progress=erase)
    assert not CachedReading.objects.filter(revision=erased).exists()


def test_a_rollback_serves_at_once_is_logged_and_is_not_undone_by_the_schedule(horoscopes, admin):
    trained = train_here().version
    assert train_here().message.startswith("There is nothing new to learn")
    activate_version("v1", actor=admin)
    assert "horoscopes" not in assess(["Hello"])[0].reasons
    entry = AuditEntry.objects.get(action="model.activated")
    assert (entry.actor, entry.before, entry.after) == (
        admin,
        {"name": trained.name},
        {"name": "v1"},
    )
    assert train_here(Trigger.SCHEDULE).message.startswith("No label has changed")
    assert active_scorer()[0].name == "v1"


def test_an_admins_choice_of_version_during_a_run_wins(horoscopes, sole_staff):
    other = train_here().version
    activate_version("v1", actor=sole_staff)
    with pytest.raises(Refused, match="activated meanwhile"):
        train_here(progress=lambda step: activate_version(other.name, actor=sole_staff))
    assert active_scorer()[0] == other


def test_a_run_that_lost_its_lease_promotes_nothing(horoscopes, first_version):
    def expire(step):
        TrainingRun.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
        job.supervise()

    with pytest.raises(Refused):
        train_here(progress=expire)
    assert "stopped answering" in TrainingRun.objects.get(state=State.FAILED).message
    assert active_scorer()[0] == first_version
    assert train_here().state == State.PROMOTED


def test_the_schedule_trains_only_when_a_label_has_changed(horoscopes, sole_staff):
    assert train_here(Trigger.SCHEDULE).state == State.PROMOTED
    assert train_here(Trigger.SCHEDULE).report == {}
    teach(sole_staff, "horoscopes", HOROSCOPES[10:11], [])
    assert train_here(Trigger.SCHEDULE).report != {}


def test_requests_join_the_waiting_run_and_only_admins_steer_learning(admin, moderator):
    scheduled = request_training(Trigger.SCHEDULE, actor=None)
    assert request_training(Trigger.BUTTON, actor=admin) == scheduled
    assert TrainingRun.objects.get().trigger == Trigger.BUTTON
    for act in (
        lambda: request_training(Trigger.BUTTON, actor=moderator),
        lambda: set_schedule(every_hours=1, actor=moderator),
        lambda: activate_version("v1", actor=moderator),
    ):
        with pytest.raises(PermissionDenied):
            act()
