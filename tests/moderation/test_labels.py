import pytest

from mlcore.assessment import DISTURBING
from moderation.actions.decisions import decide
from moderation.actions.reasons import add_reason
from moderation.models import Content, Decision, Item, Outcome, Reason, Revision, Split, Verdict
from moderation.queries import labels as query
from moderation.queries.labels import current_labels
from moderation.queries.policy import current_policy
from tests.moderation.teaching import closed, decided
from tests.posts import post, review_of

SUICIDAL = "suicidal-ideation"


def said_of(revision, column="positive"):
    found = current_labels()
    return {
        slug: value.item()
        for slug, labels in found.by_slug.items()
        for row, value in zip(labels.rows, getattr(labels, column), strict=True)
        if found.revision_ids[row] == revision.pk
    }


def supersede(revision, verdict, origin=Decision.Origin.PERSON):
    decision = Decision.objects.create(
        revision=revision, verdict=verdict, origin=origin, policy=current_policy()
    )
    Revision.objects.filter(pk=revision.pk).update(decision=decision)


def test_a_rejection_is_positive_for_its_reasons_and_says_nothing_of_others(sole_staff):
    revision = decided(sole_staff, "A post", Verdict.REJECT, "spam", "offensive")
    assert said_of(revision) == {"spam": True, "offensive": True}


def test_an_accept_is_negative_and_only_weakly_so_for_a_later_reason(sole_staff):
    earlier = decided(sole_staff, "An earlier post")
    add_reason(actor=sole_staff, name="Horoscopes")
    later = decided(sole_staff, "A later post")
    everything = [*Reason.objects.values_list("slug", flat=True), DISTURBING]
    assert said_of(earlier) == said_of(later) == dict.fromkeys(everything, False)
    assert [slug for slug, firm in said_of(earlier, "firm").items() if not firm] == ["horoscopes"]
    assert all(said_of(later, "firm").values())


def test_only_the_standing_decision_of_a_person_teaches(sole_staff):
    revision = decided(sole_staff, "A post", Verdict.REJECT, "spam")
    supersede(revision, Verdict.ACCEPT)
    assert said_of(revision)["spam"] is False
    supersede(revision, Verdict.REDACT, Decision.Origin.IMPORT)
    assert [slug for slug, yes in said_of(revision).items() if yes] == ["personal-information"]
    supersede(revision, Verdict.ACCEPT, Decision.Origin.AUTOMATIC)
    assert said_of(revision) == {}


def test_examples_erased_posts_and_undecided_ones_teach_nothing(sole_staff):
    example, erased = decided(sole_staff, "An example"), decided(sole_staff, "An erased post")
    Item.objects.filter(pk=example.item_id).update(is_example=True)
    Content.objects.filter(revision=erased).delete()
    post("An undecided post")
    post("An open case", disturbing=0.99)
    assert current_labels().revision_ids == []


def test_an_escalation_counts_for_less_until_a_responder_has_judged(sole_staff):
    revision = decided(sole_staff, "A post", Verdict.ESCALATE)
    assert (said_of(revision), said_of(revision, "trust")) == (
        {DISTURBING: True},
        {DISTURBING: 0.5},
    )
    closed(sole_staff, revision, Outcome.REFERRED)
    assert (said_of(revision), said_of(revision, "trust")) == ({DISTURBING: True}, {DISTURBING: 1})


def test_no_concern_overrules_a_rejection_for_safety(sole_staff):
    revision = decided(sole_staff, "A post", Verdict.REJECT, SUICIDAL, "offensive")
    assert said_of(revision) == {SUICIDAL: True, "offensive": True, DISTURBING: True}
    closed(sole_staff, revision, Outcome.NO_CONCERN)
    assert said_of(revision) == {SUICIDAL: False, "offensive": True, DISTURBING: False}


def test_publishing_the_post_of_a_case_does_not_call_its_author_safe(sole_staff):
    revision = decided(sole_staff, "A post", disturbing=0.99)
    assert not {SUICIDAL, DISTURBING} & said_of(revision).keys()
    closed(sole_staff, revision, Outcome.SUPPORTED)
    assert said_of(revision)[DISTURBING] is True
    assert SUICIDAL not in said_of(revision)
    assert said_of(revision)["offensive"] is False


@pytest.mark.parametrize(("outcome", "concern"), [("no-concern", False), ("supported", True)])
def test_an_outcome_labels_a_post_that_nobody_has_decided(sole_staff, outcome, concern):
    revision = post("A post", disturbing=0.99).revision
    closed(sole_staff, revision, outcome)
    assert said_of(revision)[DISTURBING] is concern


def test_a_check_post_edited_into_a_copy_of_a_learn_post_never_evaluates(sole_staff):
    decided(sole_staff, "The same words")
    original = decided(sole_staff, "Other words", split=Split.CHECK, external_id="edited")
    copy = post("the same words!", external_id="edited").revision
    decide(actor=sole_staff, review_id=review_of(copy).pk, verdict=Verdict.ACCEPT)
    found = current_labels()
    spam = found.by_slug["spam"]
    assert [found.revision_ids[row] for row in spam.to_check.rows] == [original.pk]
    assert len(spam.to_learn) == 1


def test_only_the_newest_labels_are_taken_in_a_fixed_number_of_queries(
    sole_staff, monkeypatch, django_assert_max_num_queries
):
    monkeypatch.setattr(query, "NEWEST", 3)
    ids = [decided(sole_staff, f"Post {n}", Verdict.REJECT, "spam").pk for n in range(5)]
    with django_assert_max_num_queries(7):
        found = current_labels()
    assert (found.revision_ids, found.by_slug["spam"].positives) == (ids[2:], 3)
