from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from mlcore.assessment import Signal
from moderation.models import AuditEntry, Case, Outcome, Priority, ScoringTask
from queue_ui.views.urgent import PAGE
from tests.posts import post, review_of, score, send, unscored_post

WORDS = "Rough week. I cannot go on"


@pytest.fixture
def case(db):
    signals = (Signal("self-harm", "Self-harm", 3.0),)
    passages = [("disturbing", 12, 26)]
    post(WORDS, external_id="same", disturbing=1.0, passages=passages, raised_by=signals)
    return Case.objects.get()


def close(client, case, outcome, note=""):
    sent = {"revision": case.revision_id, "outcome": outcome, "note": note}
    return client.post(f"/urgent/{case.pk}/close/", sent, follow=True)


def test_the_lane_says_why_and_leaves_the_words_to_the_logged_page(visit, responder, case):
    client = visit(responder)
    lane = client.get("/urgent/").text
    assert "Self-harm" in lane
    assert "Not acknowledged" in lane
    assert "cannot go on" not in lane
    page = client.get(f"/urgent/{case.pk}/").text
    assert 'class="main" title="Possible crisis">I cannot go on</mark>' in page
    assert "Self-harm" in page
    assert AuditEntry.objects.filter(action="case.read", actor=responder).count() == 1


def test_a_case_past_its_deadline_says_so(visit, responder, case):
    Case.objects.update(deadline=timezone.now() - timedelta(hours=2))
    assert "Overdue by 2" in visit(responder).get("/urgent/").text


def test_only_responders_get_the_live_count(visit, responder, moderator, case):
    assert "1 not acknowledged" in visit(responder, htmx=True).get("/live/").text
    assert "urgent-count" not in visit(moderator, htmx=True).get("/live/").text


def test_the_first_to_acknowledge_has_the_case(visit, responder, sole_staff, case):
    url = f"/urgent/{case.pk}/acknowledge/"
    assert "With you" in visit(responder).post(url, follow=True).text
    assert "responder@example.org has already taken" in visit(sole_staff).post(url).text


def test_an_edit_does_not_hide_what_raised_the_case(visit, responder, case):
    post("Only joking", external_id="same")
    page = visit(responder).get(f"/urgent/{case.pk}/").text
    assert page.index("I cannot go on") < page.index("Only joking")


def test_closing_is_refused_after_an_unseen_edit_and_keeps_the_note(visit, responder, case):
    edit = post("It is worse now", external_id="same").revision
    page = close(visit(responder), case, Outcome.NO_CONCERN, "Rang the <school>").text
    assert "The author has edited the post" in page
    assert "It is worse now" in page
    assert "Rang the &lt;school&gt;" in page
    assert f'name="revision" value="{edit.pk}"' in page
    assert Case.objects.get().closed_at is None


def test_a_note_outlives_a_colleague_closing_first(visit, responder, sole_staff, case):
    close(visit(sole_staff), case, Outcome.SUPPORTED)
    page = close(visit(responder), case, Outcome.REFERRED, "Rang the school").text
    assert "has already closed this case" in page
    assert "Rang the school" in page


def test_closing_needs_an_outcome(visit, responder, case):
    assert "Choose an outcome" in close(visit(responder), case, "").text
    assert Case.objects.get().closed_at is None


def test_no_concern_returns_the_post_to_the_moderators(visit, responder, moderator, case):
    assert "No open cases" in close(visit(responder), case, Outcome.NO_CONCERN).text
    assert "Rough week" in visit(moderator).get("/").text


def test_publication_is_a_choice_apart_from_the_outcome(visit, responder, case):
    client = visit(responder)
    assert "Now decide" in close(client, case, Outcome.REFERRED, "Told the lead").text
    assert "Publication undecided" in client.get("/urgent/").text
    sent = {"review": review_of(case.revision).pk, "choice": "accept"}
    lane = client.post(f"/urgent/{case.pk}/decide/", sent, follow=True).text
    assert "No open cases" in lane
    assert "Recently closed" in lane
    page = client.get(f"/urgent/{case.pk}/").text
    assert "<strong>Accepted</strong>" in page
    assert "Told the lead" in page


def test_rejecting_the_post_leaves_the_case_open(visit, responder, case):
    sent = {"review": review_of(case.revision).pk, "choice": "reject:suicidal-ideation"}
    page = visit(responder).post(f"/urgent/{case.pk}/decide/", sent, follow=True).text
    assert "The post is rejected. The case is still open." in page
    assert Case.objects.get().closed_at is None


def test_a_phrase_that_raised_an_unscored_post_is_highlighted(visit, responder):
    unscored_post("Rough week. I want to kill myself")
    client = visit(responder)
    assert "an unmistakable phrase" in client.get("/urgent/").text
    page = client.get(f"/urgent/{Case.objects.get().pk}/").text
    assert 'title="Possible crisis">I want to kill myself</mark>' in page


def test_a_live_case_shows_on_every_page_of_a_long_backlog(visit, responder):
    for _ in range(PAGE + 1):
        score(send(priority=Priority.IMPORT), disturbing=1.0)
    live = post(disturbing=1.0).revision.cases.get()
    first, second = (visit(responder).get(f"/urgent/?page={number}").text for number in (1, 2))
    assert first.index(f'id="case-{live.pk}"') < first.index(f"Backlog: {PAGE + 1}")
    assert 'data-new-cases="1"' in first
    assert "1 new case to acknowledge" in second


def test_the_lane_keeps_saying_what_raised_a_case_after_a_rescoring(visit, responder, case):
    ScoringTask.objects.create(revision=case.revision, priority=Priority.RESCORE)
    score(case.revision, disturbing=0.0)
    lane = visit(responder).get("/urgent/").text
    assert "Self-harm" in lane
    assert "Crisis score 99%" in lane


def test_an_old_post_says_when_it_was_written(visit, responder):
    score(send(posted_at=datetime(2019, 3, 31, tzinfo=UTC)), disturbing=1.0)
    assert "first posted 31 Mar 2019" in visit(responder).get("/urgent/").text
