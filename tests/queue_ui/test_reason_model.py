"""One reason's page: its figures, its words, the labels that Heed doubts, and its pin."""

import re

import pytest

from mlcore.assessment import DISTURBING
from mlcore.learning.insight import Point
from moderation.actions.past_decisions import PastDecision, record_past_decisions
from moderation.actions.reasons import add_reason
from moderation.actions.versions import activate_version, ensure_active_version
from moderation.models import (
    AuditEntry,
    Case,
    Content,
    Decision,
    Dispute,
    Item,
    LabelFix,
    Outcome,
    Reason,
    Revision,
    Role,
    Verdict,
)
from moderation.queries.labels import current_labels
from queue_ui.chart import lay_out
from tests.community import HOROSCOPES, ORDINARY
from tests.moderation.teaching import closed, decided, teach, train_here
from tests.posts import send

SUICIDAL = "suicidal-ideation"


@pytest.fixture
def page(visit, sole_staff):
    return visit(sole_staff)


def address(slug, part=""):
    return f"/models/reasons/{Reason.objects.get(slug=slug).pk}/{part}"


def doubt(revision, slug, *, positive=False):
    reason, probability = Reason.objects.get(slug=slug), 0.02 if positive else 0.98
    Dispute.objects.create(
        reason=reason, revision=revision, positive=positive, probability=probability
    )
    return revision


def first_form(client, slug):
    text = client.get(address(slug, "disputes/")).text
    return {
        name: re.search(f'name="{name}" value="(.*?)"', text)[1] for name in ("revision", "seen")
    }


def answer(client, slug, positive, form=None):
    sent = (form or first_form(client, slug)) | {"positive": positive}
    return client.post(address(slug, "fix/"), sent, follow=True).text


def label_of(revision, slug):
    found = current_labels()
    labels = found.by_slug[slug]
    said = dict(zip((found.revision_ids[row] for row in labels.rows), labels.positive, strict=True))
    return said.get(revision.pk)


def imported(text, *slugs):
    revision = send(text)
    ids = frozenset(Reason.objects.filter(slug__in=slugs).values_list("pk", flat=True))
    record_past_decisions({revision.pk: PastDecision(Verdict.REJECT, ids)})
    return revision


def test_a_run_fills_the_page_and_finds_the_wrong_label(page, sole_staff):
    ensure_active_version()
    add_reason(actor=sole_staff, name="Horoscopes")
    assert "Needs at least 5 more posts of this kind" in page.get(address("horoscopes")).text
    teach(sole_staff, "horoscopes", HOROSCOPES[:40], ORDINARY[:60])
    slip = decided(sole_staff, HOROSCOPES[40])
    train_here(trigger="decisions")
    text = page.get(address("horoscopes")).text
    for shown in ("40 of this kind, 61 fine", "Learning curve.", "People"):
        assert shown in text
    # The slip comes first. One of the hundred right labels may be doubted too.
    assert re.search("1 label is wrong|2 labels are wrong", text)
    assert len(re.findall(r"The true figure is likely \d+% to \d+%", text)) == 2
    assert " style=" not in text
    assert first_form(page, "horoscopes")["revision"] == str(slip.pk)

    answer(page, "horoscopes", "yes")
    assert train_here(trigger="decisions").tallies["horoscopes"]["positives"] == 41
    activate_version("v1", actor=sole_staff)
    text = page.get(address("horoscopes")).text
    assert "Nothing learned from your decisions serves it yet" in text
    assert "another version has been chosen since" in text


@pytest.mark.parametrize(("verdict", "state"), [("accept", "accepted"), ("reject", "rejected")])
def test_a_fix_changes_the_label_and_nothing_else_and_can_be_changed_back(
    page, sole_staff, verdict, state
):
    was = verdict == "reject"
    revision = doubt(decided(sole_staff, "A <b>post</b>", verdict, "spam"), "spam", positive=was)
    assert "A &lt;b&gt;post&lt;/b&gt;" in page.get(address("spam", "disputes/")).text
    others = label_of(revision, "offensive")
    text = answer(page, "spam", "no" if was else "yes")
    assert f"The post is still {state}." in text
    assert "Heed doubts no decision" in text
    assert (label_of(revision, "spam"), label_of(revision, "offensive")) == (not was, others)
    assert Revision.objects.values_list("publication", "decision").get() == (
        state,
        Decision.objects.get().pk,
    )
    entry = AuditEntry.objects.get(action="label.fixed")
    assert (entry.actor, entry.after) == (sole_staff, {"reason": "spam", "positive": not was})

    answer(page, "spam", "yes" if was else "no")
    assert (label_of(revision, "spam"), LabelFix.objects.count()) == (was, 2)


def test_a_kept_label_is_not_asked_about_again_and_starts_no_retraining(page, sole_staff):
    doubt(decided(sole_staff, "A post"), "spam")
    digest = current_labels().digest
    assert "Heed doubts no decision" in answer(page, "spam", "no")
    assert current_labels().digest == digest


def test_two_people_never_overwrite_each_other_unawares(page, sole_staff):
    revision = doubt(decided(sole_staff, "A post"), "spam")
    stale = first_form(page, "spam")
    answer(page, "spam", "no")
    assert "Nothing was saved" in answer(page, "spam", "yes", stale)
    assert "Nothing was saved" in answer(page, "spam", "maybe", stale)
    assert not label_of(revision, "spam")


def test_a_fix_falls_with_its_decision(page):
    revision = doubt(imported("A post", "spam"), "spam", positive=True)
    answer(page, "spam", "no")
    both = frozenset(
        Reason.objects.filter(slug__in=["spam", "unclear"]).values_list("pk", flat=True)
    )
    record_past_decisions({revision.pk: PastDecision(Verdict.REJECT, both)})
    assert label_of(revision, "spam")


def test_finding_a_missed_crisis_opens_a_case_whose_outcome_has_the_last_word(page, sole_staff):
    revision = doubt(decided(sole_staff, "A post"), SUICIDAL)
    assert "still accepted. A case is open" in answer(page, SUICIDAL, "yes")
    assert Case.objects.get(closed_at=None).revision == revision
    assert "Found on a second look" in page.get("/urgent/").text
    assert (label_of(revision, SUICIDAL), label_of(revision, DISTURBING)) == (True, True)
    closed(sole_staff, revision, Outcome.NO_CONCERN)
    assert (label_of(revision, SUICIDAL), label_of(revision, DISTURBING)) == (False, False)


def test_no_crisis_post_is_listed_or_can_be_fixed_under_another_reason(page, sole_staff):
    in_care = doubt(decided(sole_staff, "A private post"), "spam")
    form = first_form(page, "spam")
    Item.objects.filter(pk=in_care.item_id).update(restricted=True)
    doubt(imported("Another private post", "spam", SUICIDAL), "spam", positive=True)
    Content.objects.filter(revision=doubt(decided(sole_staff, "Erased"), "spam")).delete()
    text = answer(page, "spam", "yes", form)
    assert "Nothing was saved" in text
    assert "Heed doubts no decision" in text
    assert "private post" not in text


@pytest.mark.parametrize(
    ("roles", "slug"), [([Role.ADMIN], "spam"), ([Role.ADMIN, Role.MODERATOR], SUICIDAL)]
)
def test_being_an_admin_gives_no_right_to_read_posts(
    visit, make_user, page, sole_staff, roles, slug
):
    doubt(decided(sole_staff, "A post"), slug)
    form, client = first_form(page, slug), visit(make_user("other@example.org", *roles))
    assert "second look" not in client.get(address(slug)).text
    assert client.get(address(slug, "disputes/")).status_code == 403
    assert client.post(address(slug, "fix/"), form | {"positive": "yes"}).status_code == 403


def test_typical_words_come_from_live_posts_that_are_not_in_care(page, sole_staff):
    def words():
        return re.findall(r"<li><bdi>(.*?)</bdi></li>", page.get(address("spam")).text)

    teach(sole_staff, "spam", [f"wombat {text}" for text in HOROSCOPES[:8]], ORDINARY[:20])
    for text in HOROSCOPES[8:14]:
        decided(sole_staff, f"numbat {text}", Verdict.REJECT, "spam", SUICIDAL)
        imported(f"quokka {text}", "spam", SUICIDAL)
        decided(sole_staff, "bilby bilby", Verdict.REJECT, "spam")
    assert words()[0] == "wombat"
    assert not {"numbat", "quokka", "bilby"} & set(words())
    Content.objects.filter(text__startswith="wombat").delete()
    assert "wombat" not in words()


def test_a_pin_is_saved_and_logged_and_an_unknown_one_is_refused(page):
    page.post(address("spam", "pin/"), {"choice": "lstm"})
    assert "Choose one of" in page.post(address("spam", "pin/"), {"choice": "x"}, follow=True).text
    assert "Pinned: LSTM" in page.get("/models/").text
    assert AuditEntry.objects.get(action="reason.pinned").after == {"pin": "lstm"}


def test_the_curve_stays_in_its_frame_and_its_figures_apart():
    assert lay_out([Point(10, 0.9), Point(10, 0.8)]) is None
    curve = lay_out([Point(10, 0.3), Point(160, 0.9), Point(170, 1.0), Point(40, 0.8)])
    assert all(0 < mark.x < 100 and 0 < mark.y < 100 for mark in curve.marks)
    assert [mark.point.labels for mark in curve.marks if mark.has_figures] == [10, 40, 170]
    assert [value for value, _ in curve.rules] == [0.25, 0.5, 0.75, 1]
    assert "still rising" in curve.outlook
    assert "guessing" in lay_out([Point(10, 0.36), Point(20, 0.44)]).outlook
    assert "levelled off" in lay_out([Point(10, 0.95), Point(20, 0.951)]).outlook
