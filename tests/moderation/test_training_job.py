"""When runs start, and how they end when they do not finish."""

import errno
import shutil
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.utils import timezone

from mlcore.augment.recipe import Recipe
from mlcore.learning.retraining import Retraining
from moderation.actions import training as actions
from moderation.actions.past_decisions import PastDecision, record_past_decisions
from moderation.actions.reasons import add_reason
from moderation.actions.training import cancel_training, finish, request_training
from moderation.actions.training_settings import pin_reason, set_augmentation, set_schedule
from moderation.actions.versions import activate_version, ensure_active_version
from moderation.jobs import training as job
from moderation.models import (
    AuditEntry,
    Item,
    LatestAttempt,
    ModelVersion,
    Priority,
    Reason,
    Revision,
    ScoringTask,
    TrainingRun,
    TrainingSchedule,
    Verdict,
)
from moderation.queries.standings import standings
from moderation.refusals import Refused
from moderation.serving import active_scorer
from tests.community import HOROSCOPES, ORDINARY
from tests.moderation.teaching import claim, decided, teach, train_here
from tests.posts import send

State, Trigger = TrainingRun.State, TrainingRun.Trigger


@pytest.fixture(autouse=True)
def first_version(db, monkeypatch):
    monkeypatch.setattr(job, "_keep_lease", lambda run: None)  # It would end the process.
    return ensure_active_version()


@pytest.fixture
def horoscopes(sole_staff):
    reason = add_reason(actor=sole_staff, name="Horoscopes")
    teach(sole_staff, "horoscopes", HOROSCOPES[:10], ORDINARY[:12])
    return reason


@pytest.fixture
def asks(monkeypatch):
    """Whether the worker, once it has rested, asks for a quick run."""
    monkeypatch.setattr(job, "supervise", lambda: None)

    def tick(rest=timedelta(0)):
        monkeypatch.setattr(job, "REST", rest)
        job.tick()
        job.tick()
        return TrainingRun.objects.filter(state=State.WAITING, trigger=Trigger.DECISIONS).delete()[
            0
        ]

    return tick


def test_twenty_new_decisions_ask_for_one_quick_run_after_a_rest(sole_staff, asks):
    teach(sole_staff, "spam", HOROSCOPES[:7], ORDINARY[:12])
    example = decided(sole_staff, "An example")
    Item.objects.filter(pk=example.item_id).update(is_example=True)
    assert not asks()
    decided(sole_staff, ORDINARY[12])
    assert not asks(rest=timedelta(minutes=2))
    assert asks() == 1


@pytest.mark.parametrize("setting", ["every_hours", "sooner_after"])
def test_quick_runs_can_be_turned_off(horoscopes, sole_staff, asks, setting):
    assert asks()
    set_schedule(actor=sole_staff, **{setting: 0})
    assert not asks()


@pytest.mark.parametrize("ending", [State.FAILED, State.CANCELLED])
def test_a_quick_run_that_did_not_finish_is_not_started_again(horoscopes, asks, ending):
    run = claim(Trigger.DECISIONS)
    assert not asks()
    finish(run, ending, "It ended.")
    assert not asks()


def test_a_quick_run_does_not_undo_a_rollback(horoscopes, sole_staff, asks):
    train_here()
    activate_version("v1", actor=sole_staff)
    teach(sole_staff, "horoscopes", HOROSCOPES[10:20], ORDINARY[12:22])
    assert not asks()
    finish(claim(), State.UNCHANGED, "Nothing passed.")
    teach(sole_staff, "horoscopes", HOROSCOPES[20:30], ORDINARY[22:32])
    assert asks()


def test_a_quick_run_waits_for_an_import_to_be_read(horoscopes, asks):
    send(priority=Priority.PAST)
    assert not asks()
    ScoringTask.objects.all().delete()
    assert asks()


def test_an_old_install_updates_only_for_a_reason_that_has_grown(sole_staff, asks):
    tally = {"negatives": 9000, "missing": "", "positives_to_check": 0, "negatives_to_check": 0}
    tallies = {"spam": tally | {"positives": 900}, "unclear": tally | {"positives": 8}}
    finish(claim(), State.UNCHANGED, "Nothing new.", tallies=tallies)
    teach(sole_staff, "spam", HOROSCOPES[:10], ORDINARY[:12])
    assert not asks()
    teach(sole_staff, "unclear", HOROSCOPES[10:15], [])
    assert asks()


def test_a_waiting_run_becomes_the_most_thorough_that_was_asked_for(db):
    order = [Trigger.DECISIONS, Trigger.SCHEDULE, Trigger.DECISIONS, Trigger.COMMAND]
    became = [request_training(trigger, actor=None).trigger for trigger in order]
    assert became == [Trigger.DECISIONS, Trigger.SCHEDULE, Trigger.SCHEDULE, Trigger.COMMAND]
    assert TrainingRun.objects.get().trigger == Trigger.COMMAND


def test_a_pin_waits_for_a_full_run_which_the_schedule_does_not_skip(horoscopes, sole_staff):
    def kind():
        standing = standings(sole_staff)["horoscopes"]
        return (standing.attempt or standing.serving).kind

    train_here(Trigger.SCHEDULE)
    assert kind() == "quick"
    pin_reason(actor=sole_staff, reason=horoscopes, choice="lr")
    train_here(Trigger.SCHEDULE)
    assert kind() == "lr"
    teach(sole_staff, "horoscopes", HOROSCOPES[10:12], [])
    assert train_here(Trigger.DECISIONS).state == State.UNCHANGED
    assert kind() == "lr"


def test_a_run_gets_the_admins_settings_and_reports_each_reason(
    horoscopes, sole_staff, monkeypatch
):
    recipe, plans, steps = Recipe.of_all(0.1, 1), [], []
    set_schedule(actor=sole_staff, budget_minutes=2)
    set_augmentation(actor=sole_staff, mode="fixed", recipe=recipe)
    teach(sole_staff, "spam", HOROSCOPES[10:16], [])
    run = Retraining.run
    monkeypatch.setattr(Retraining, "run", lambda s, *args: plans.append(s.plan) or run(s, *args))
    train_here(progress=steps.append)
    assert (plans[0].seconds, plans[0].augmentation, plans[0].recipe) == (120, "fixed", recipe)
    assert {"Gathering decisions", "Learning “Spam”", "Learning “Horoscopes”"} <= set(steps)


def test_undone_and_overturned_decisions_teach_nothing(horoscopes, sole_staff):
    spam = Reason.objects.get(slug="spam")
    imported = [send(text).pk for text in HOROSCOPES[10:30]]
    record_past_decisions(dict.fromkeys(imported, PastDecision(Verdict.REJECT, {spam.pk})))
    record_past_decisions(dict.fromkeys(imported, PastDecision(Verdict.ACCEPT, frozenset())))
    Revision.objects.filter(decision__reasons=horoscopes).update(decision=None)
    run = train_here()
    assert (run.tallies["spam"]["positives"], run.tallies["horoscopes"]["positives"]) == (0, 0)
    assert (run.state, active_scorer()[1].version.heads) == (State.UNCHANGED, {})


def test_a_run_cancelled_at_the_last_moment_leaves_nothing(horoscopes, admin, first_version):
    def cancel(step):
        if step.startswith("Learning") and TrainingRun.objects.get().state == State.RUNNING:
            cancel_training(TrainingRun.objects.get().pk, actor=admin)

    with pytest.raises(Refused):
        train_here(progress=cancel)
    assert active_scorer()[0] == first_version
    assert not LatestAttempt.objects.exists()
    assert AuditEntry.objects.get(action="training.cancelled").actor == admin
    assert train_here(Trigger.SCHEDULE).state == State.PROMOTED


def test_only_admins_cancel_pin_or_set_augmentation(moderator):
    for act in (
        lambda: cancel_training(claim().pk, actor=moderator),
        lambda: pin_reason(actor=moderator, reason=Reason.objects.first(), choice="lr"),
        lambda: set_augmentation(actor=moderator, mode="off", recipe=Recipe()),
    ):
        with pytest.raises(PermissionDenied):
            act()


def assert_failed_with(told):
    message = TrainingRun.objects.get(state=State.FAILED).message
    assert told in message
    assert message.endswith("The active model keeps serving.")
    assert active_scorer()[0].name == "v1"
    assert not ModelVersion.objects.filter(origin=ModelVersion.Origin.TRAINED).exists()


def test_training_leaves_the_last_of_the_disk_to_new_posts(horoscopes, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=40 * 10**6)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    job.work(claim().pk)
    assert_failed_with("nearly full, with 40 MB free")


def test_a_disk_that_fills_as_the_version_is_written_says_so(horoscopes, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("os.fsync", fail)
        job.work(claim().pk)
    assert_failed_with("The disk is full.")
    assert train_here().state == State.PROMOTED


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Caps the size of SQLite's file")
def test_a_full_database_says_so(transactional_db, horoscopes):
    run = claim()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
        try:
            with pytest.raises(SystemExit) as ended:
                job.work(run.pk)
        finally:
            cursor.execute("PRAGMA max_page_count = 1000000000")
    assert ended.value.code == job.DISK_FULL
    assert_failed_with("The disk is full.")


def test_a_crash_says_why_without_quoting_a_post(horoscopes, monkeypatch):
    def fail(*args, **kwargs):
        raise ValueError(HOROSCOPES[0])

    monkeypatch.setattr(actions, "promote", fail)
    job.work(claim().pk)
    assert_failed_with("crashed with ValueError")
    assert HOROSCOPES[0] not in TrainingRun.objects.get().message


def test_the_schedule_is_on_by_default_asks_once_when_due_and_can_be_turned_off(admin):
    def ticks_after(hours):
        TrainingSchedule.objects.update(last_due_at=timezone.now() - timedelta(hours=hours))
        job.tick()
        job.tick()
        waiting = TrainingRun.objects.filter(state=State.WAITING, trigger=Trigger.SCHEDULE)
        return waiting.delete()[0]

    claim()  # Keeps the scheduled run waiting, where it can be seen.
    assert [ticks_after(0), ticks_after(5), ticks_after(7)] == [0, 0, 1]
    assert TrainingSchedule.objects.get().next_due_at > timezone.now()
    set_schedule(every_hours=TrainingSchedule.Every.NEVER, actor=admin)
    assert ticks_after(1000) == 0
    assert AuditEntry.objects.get(action="training.scheduled").after == {"every_hours": 0}
