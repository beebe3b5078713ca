"""The job on the real model. Faults are injected around it."""

import logging
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from mlcore.assessment import ModelUnavailable
from mlcore.text.folding import fold
from moderation.actions.decisions import decide
from moderation.actions.reviews import take_next
from moderation.jobs.scoring import release_leases, score_next
from moderation.jobs.upkeep import hand_over_late
from moderation.logs import TextlessFormatter
from moderation.models import Assessment, Case, Priority, Revision, ScoringTask
from moderation.serving import active_scorer
from tests.posts import OBLIQUE_CRISIS, post, review_of, send

CRISIS = "I want to kill myself tonight. I have written the note."
CALM = "We planted tomatoes in the school garden this afternoon. "


@pytest.fixture
def model(db):
    return active_scorer()


class Faulty:
    """The real scorer, with a fault on any batch that has the word in it."""

    def __init__(self, scorer, word, fault):
        self.scorer, self.word, self.fault = scorer, word, fault

    def assess(self, texts):
        results = self.scorer.assess(texts)
        pairs = zip(texts, results, strict=True)
        return [self.fault(text, result) if self.word in text else result for text, result in pairs]


def crash(text, result):
    raise ValueError(f"cannot read {text}")


def not_a_number(text, result):
    return replace(result, disturbing=float("nan"))


def die(text, result):
    raise SystemExit


def drain(version, scorer):
    while score_next(version, scorer):
        pass


def states():
    return list(Revision.objects.order_by("pk").values_list("scoring", flat=True))


def test_a_crisis_at_the_end_of_the_longest_text_is_found(model):
    text = (CALM * 2000)[: 100_000 - len(CRISIS) - 2] + ". " + CRISIS
    revision = send(text)
    send(CALM)
    drain(*model)
    assert Case.objects.get().revision == revision
    passages = Case.objects.get().assessment.passages
    assert any("kill myself" in text[each["start"] : each["end"]] for each in passages)


def test_live_posts_go_before_imports_and_those_before_rescoring_and_past_decisions(model):
    past = send("Decided long ago", priority=Priority.PAST)
    stale = post("Scored by another version").revision
    imported = send("From a file", priority=Priority.IMPORT)
    live = send("Just written")
    drain(*model)
    order = Assessment.objects.filter(model_version=model[0]).order_by("pk")
    assert [each.revision for each in order] == [live, imported, stale, past]


def test_undecided_posts_follow_the_active_version_and_decided_ones_are_left(model, moderator):
    waiting, decided = post(CRISIS), post(CALM)
    decide(actor=moderator, review_id=decided.pk, verdict="accept")
    drain(*model)
    assert review_of(waiting.revision).model_version == model[0]
    assert Case.objects.get().revision == waiting.revision
    assert decided.revision.assessments.count() == 1


def test_a_new_version_never_takes_a_post_out_of_the_urgent_lane(model):
    raised = post(CALM, disturbing=1.0)
    drain(*model)
    assert review_of(raised.revision).lane == "urgent"
    assert Case.objects.get().assessment.disturbing == 1.0


def test_a_late_post_goes_to_people_unscored_and_is_raised_once_scored(model, moderator):
    revision = send(OBLIQUE_CRISIS)
    assert not hand_over_late()
    ScoringTask.objects.update(late_at=timezone.now() - timedelta(seconds=1))
    assert [hand_over_late(), hand_over_late()] == [True, False]
    assert (take_next(actor=moderator).revision, states()) == (revision, ["unscored"])
    drain(*model)
    assert (review_of(revision).lane, states()) == ("urgent", ["scored"])


@pytest.mark.parametrize("fault", [crash, not_a_number])
def test_a_text_that_breaks_the_scorer_goes_to_a_person_and_holds_up_no_other(model, fault, caplog):
    version, scorer = model
    _, poison, crisis = send(CALM), send("A poison zebrafinch"), send(CRISIS)
    drain(version, Faulty(scorer, "poison", fault))
    assert states() == ["scored", "unscored", "scored"]
    assert (review_of(poison).lane, review_of(crisis).lane) == ("queue", "urgent")
    errors = [record for record in caplog.records if record.levelno == logging.ERROR]
    assert errors
    assert not any("zebrafinch" in TextlessFormatter().format(record) for record in errors)


def test_a_text_that_kills_the_process_cannot_keep_it_from_starting(model):
    version, scorer = model
    poison, _ = send("A poison text"), send(CALM)
    for _ in range(3):
        release_leases()
        with pytest.raises(SystemExit):
            drain(version, Faulty(scorer, "poison", die))
    release_leases()
    drain(version, Faulty(scorer, "poison", die))
    assert (states(), review_of(poison).lane) == (["unscored", "scored"], "queue")


def test_a_model_that_fails_on_every_text_is_not_held_against_the_posts(model):
    version, scorer = model
    send(CRISIS)
    for _ in range(10):
        with pytest.raises(ModelUnavailable, match="every text"):
            score_next(version, Faulty(scorer, "", crash))
    drain(version, scorer)
    assert Case.objects.count() == 1


def test_a_phrase_opens_a_case_though_its_text_crashes_the_model(model):
    version, scorer = model
    revision = send(f"A poison text. {CRISIS}")
    drain(version, Faulty(scorer, "poison", crash))
    assert (Case.objects.get().cause, review_of(revision).lane) == ("phrase", "urgent")


def test_with_no_model_a_phrase_opens_one_case_even_if_it_is_edited_out(model):
    crisis = send(CRISIS, external_id="a")
    edit, calm = send("Never mind", external_id="a"), send(CALM)
    hand_over_late(model_is_down=True)
    assert (review_of(edit).lane, review_of(calm).lane) == ("urgent", "queue")
    drain(*model)
    assert Case.objects.get().revision == crisis


def test_a_text_that_breaks_the_phrase_check_too_holds_up_no_other(db, monkeypatch):
    def faulty_fold(text):
        return crash(text, None) if "poison" in text else fold(text)

    monkeypatch.setattr("moderation.phrases.fold", faulty_fold)
    poison, crisis = send("A poison text"), send(CRISIS)
    hand_over_late(model_is_down=True)
    assert (review_of(poison).lane, review_of(crisis).lane) == ("queue", "urgent")
