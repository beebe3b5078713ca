from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from moderation.access import visible_items
from moderation.actions.cases import acknowledge_case, close_case, read_case
from moderation.actions.decisions import decide
from moderation.actions.reviews import take_next
from moderation.actions.scoring import route_revisions
from moderation.models import AuditEntry, Case, Outcome, Priority, Revision, ScoringTask
from moderation.queries.cases import finished_cases, publication_review, revisions_of, urgent_lane
from moderation.queries.queue import counts
from moderation.refusals import Refused
from tests.posts import post, review_of, score, send


@pytest.fixture
def case(db):
    post("An invented crisis", external_id="a", disturbing=1.0)
    return Case.objects.get()


def close(responder, case, outcome, **fields):
    latest = revisions_of(case)[-1].pk
    return close_case(
        actor=responder, case_id=case.pk, outcome=outcome, revision_id=latest, **fields
    )


def test_a_crisis_is_for_responders_only(case, moderator, responder, admin):
    review = publication_review(case)
    assert list(urgent_lane(responder)) == [case]
    assert take_next(actor=moderator) is None
    assert not visible_items(moderator).exists()
    for outsider in (moderator, admin):
        for attempt in (
            lambda user: urgent_lane(user),
            lambda user: read_case(actor=user, case_id=case.pk),
            lambda user: acknowledge_case(actor=user, case_id=case.pk),
            lambda user: close(user, case, Outcome.NO_CONCERN),
            lambda user: decide(actor=user, review_id=review.pk, verdict="accept"),
        ):
            with pytest.raises(PermissionDenied):
                attempt(outsider)


def test_a_deactivated_responder_has_no_access(case, responder):
    responder.is_active = False
    with pytest.raises(PermissionDenied):
        urgent_lane(responder)


def test_each_reading_is_recorded(case, responder):
    read_case(actor=responder, case_id=case.pk)
    assert AuditEntry.objects.get(action="case.read").actor == responder


def test_escalating_opens_a_case_whatever_the_score(moderator):
    decide(actor=moderator, review_id=post(disturbing=0.0).pk, verdict="escalate")
    case = Case.objects.get()
    assert (case.cause, case.opened_by) == ("escalated", moderator)
    assert publication_review(case).revision.publication == "pending"
    assert take_next(actor=moderator) is None


def test_rejecting_for_a_safety_reason_opens_a_case_and_for_another_does_not(moderator):
    decide(actor=moderator, review_id=post().pk, verdict="reject", reasons=["spam"])
    assert not Case.objects.exists()
    decide(actor=moderator, review_id=post().pk, verdict="reject", reasons=["suicidal-ideation"])
    assert Case.objects.get().cause == "rejected"


def test_the_first_responder_to_acknowledge_owns_the_case(case, responder, sole_staff):
    assert acknowledge_case(actor=responder, case_id=case.pk).owner == responder
    with pytest.raises(Refused, match=responder.email):
        acknowledge_case(actor=sole_staff, case_id=case.pk)


def test_unacknowledged_cases_come_first(case, responder):
    post("Another invented crisis", disturbing=1.0)
    acknowledge_case(actor=responder, case_id=case.pk)
    assert list(urgent_lane(responder)) == [Case.objects.latest("id"), case]


def test_publishing_a_post_leaves_its_case_open(case, responder):
    decide(actor=responder, review_id=publication_review(case).pk, verdict="accept")
    assert Revision.objects.get().publication == "accepted"
    assert urgent_lane(responder).get().closed_at is None


def test_a_concern_keeps_the_post_with_responders_until_they_decide_it(case, responder, moderator):
    close(responder, case, Outcome.REFERRED, note="Rang the safeguarding lead")
    assert case.notes.get().text == "Rang the safeguarding lead"
    assert (list(urgent_lane(responder)), counts(responder).undecided) == ([case], 1)
    assert take_next(actor=moderator) is None
    assert not finished_cases(responder).exists()
    review = publication_review(case)
    decide(actor=responder, review_id=review.pk, verdict="reject", reasons=["suicidal-ideation"])
    assert list(finished_cases(responder)) == [case]
    assert not urgent_lane(responder).exists()
    assert not visible_items(moderator).exists()


def test_no_concern_returns_the_post_to_the_queue_for_good(case, responder, moderator):
    close(responder, case, Outcome.NO_CONCERN)
    route_revisions([case.revision_id])
    assert not urgent_lane(responder).exists()
    assert take_next(actor=moderator).revision == case.revision


def test_a_moderator_can_raise_a_post_again_after_no_concern(case, responder, moderator):
    close(responder, case, Outcome.NO_CONCERN)
    decide(actor=moderator, review_id=take_next(actor=moderator).pk, verdict="escalate")
    assert urgent_lane(responder).get().cause == "escalated"


def test_a_case_closes_once_and_only_with_an_outcome(case, responder, sole_staff):
    with pytest.raises(Refused, match="outcome"):
        close(responder, case, "")
    close(responder, case, Outcome.SUPPORTED)
    with pytest.raises(Refused, match="already closed"):
        close(sole_staff, case, Outcome.NO_CONCERN)


def test_an_edit_neither_closes_a_case_nor_hides_what_raised_it(case, responder, moderator):
    edit = post("never mind, all fine", external_id="a")
    assert urgent_lane(responder).get().revision.content.text == "An invented crisis"
    assert publication_review(case) == edit
    assert take_next(actor=moderator) is None


def test_a_crisis_that_is_edited_out_before_scoring_still_opens_a_case(responder, moderator):
    first = send("An invented crisis", external_id="a")
    post("never mind", external_id="a")
    score(first, disturbing=1.0)
    assert urgent_lane(responder).get().revision == first
    assert take_next(actor=moderator) is None


def test_a_worse_edit_joins_the_case_and_must_be_read_before_it_closes(case, responder):
    acknowledge_case(actor=responder, case_id=case.pk)
    edit = post("A worse invented crisis", external_id="a", disturbing=1.0).revision
    assert list(case.joined.all()) == [edit]
    assert counts(responder).unacknowledged == 1
    with pytest.raises(Refused, match="edited"):
        close_case(
            actor=responder, case_id=case.pk, outcome="no-concern", revision_id=case.revision_id
        )


def test_an_edit_after_a_concern_returns_to_responders(case, responder):
    decide(actor=responder, review_id=publication_review(case).pk, verdict="accept")
    close(responder, case, Outcome.SUPPORTED)
    post("A calmer edit", external_id="a")
    assert list(urgent_lane(responder)) == [case]


def imported_crisis(text, disturbing=1.0, **fields):
    return score(send(text, priority=Priority.IMPORT, **fields), disturbing=disturbing)


def lane_texts(responder):
    return [case.revision.content.text for case in urgent_lane(responder)]


def test_a_live_crisis_goes_before_a_backlog_which_starts_with_its_likeliest(responder):
    imported_crisis("likely", 0.98)
    imported_crisis("likeliest", 1.0, posted_at=timezone.now() - timedelta(days=30))
    score(send("from a long list", priority=Priority.BATCH), disturbing=0.96)
    imported_crisis("written today", 0.97, posted_at=timezone.now() - timedelta(hours=2))
    post("live", disturbing=0.99)
    expected = ["live", "written today", "from a long list", "likeliest", "likely"]
    assert lane_texts(responder) == expected
    assert (counts(responder).unacknowledged, counts(responder).backlog) == (1, 4)


def test_a_case_leaves_the_backlog_when_a_person_or_a_live_edit_touches_it(sole_staff):
    imported_crisis("untouched")
    taken = imported_crisis("acknowledged").cases.get()
    acknowledge_case(actor=sole_staff, case_id=taken.pk)
    imported_crisis("edited", external_id="a")
    post("worse", external_id="a", disturbing=1.0)
    missed = imported_crisis("escalated", 0.0)
    decide(actor=sole_staff, review_id=review_of(missed).pk, verdict="escalate")
    assert lane_texts(sole_staff) == ["edited", "escalated", "acknowledged", "untouched"]


def test_an_imported_post_that_a_new_model_raises_is_still_backlog(responder):
    revision = imported_crisis("missed at first", 0.0)
    ScoringTask.objects.create(revision=revision, priority=Priority.RESCORE)
    assert score(revision, disturbing=1.0).cases.get().is_backlog
