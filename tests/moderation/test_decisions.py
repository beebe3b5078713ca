from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection

from moderation.actions.decisions import decide
from moderation.actions.examples import load_examples, remove_examples
from moderation.actions.reviews import take_next
from moderation.models import AuditEntry, Case, Decision, Item, Order, Revision, Role
from moderation.queries.policy import current_policy
from moderation.queries.queue import has_examples
from moderation.refusals import Refused
from tests.posts import post, review_of, score, send, unscored_post


@pytest.mark.parametrize("probability", [0.0, 1.0])
def test_no_score_publishes_or_rejects_without_a_person(db, probability):
    review = post("An invented post", {"spam": probability})
    assert (review.lane, review.revision.publication) == ("queue", "pending")
    assert not Decision.objects.exists()


def test_a_decision_records_how_the_post_was_shown(moderator):
    review = post("An invented advert", {"spam": 0.99})
    decision = decide(
        actor=moderator,
        review_id=review.pk,
        verdict="reject",
        reasons=["spam", "offensive"],
        assessment_id=review.assessment_id,
        order=Order.OLDEST,
    )
    assert {reason.slug for reason in decision.reasons.all()} == {"spam", "offensive"}
    assert (decision.origin, decision.actor, decision.order) == ("person", moderator, "oldest")
    assert (decision.assessment, decision.policy) == (review.assessment, current_policy())
    assert Revision.objects.get().publication == "rejected"
    assert take_next(actor=moderator) is None
    assert "advert" not in str(AuditEntry.objects.values().get(action="post.decided"))


@pytest.mark.parametrize("reasons", [[], ["no-such-reason"], ["spam", "no-such-reason"]])
def test_a_rejection_needs_real_reasons(moderator, reasons):
    with pytest.raises(Refused, match="Choose a reason"):
        decide(actor=moderator, review_id=post().pk, verdict="reject", reasons=reasons)


def test_a_second_decision_is_refused_with_what_happened(moderator, sole_staff):
    review = post()
    decide(actor=moderator, review_id=review.pk, verdict="accept")
    with pytest.raises(Refused, match=f"{moderator.email} has already accepted"):
        decide(actor=sole_staff, review_id=review.pk, verdict="reject", reasons=["spam"])
    assert Revision.objects.get().publication == "accepted"


def test_of_moderators_who_race_exactly_one_decides(transactional_db, make_user):
    review = post()
    staff = [make_user(f"moderator{n}@example.org", Role.MODERATOR) for n in range(6)]
    start = Barrier(len(staff))

    def attempt(user):
        start.wait()
        try:
            return decide(actor=user, review_id=review.pk, verdict="accept").verdict
        except Refused as refusal:
            return refusal.code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(staff)) as pool:
        assert sorted(pool.map(attempt, staff)) == ["accept"] + ["decided"] * 5
    assert Decision.objects.count() == 1


def test_a_decision_on_an_edited_post_is_refused_and_the_edit_is_reviewed(moderator):
    seen = post("harmless", external_id="a")
    edit = send("now rude", external_id="a")
    with pytest.raises(Refused, match="edited"):
        decide(actor=moderator, review_id=seen.pk, verdict="accept")
    score(edit)
    assert take_next(actor=moderator).revision == edit


def test_an_accept_is_refused_if_the_post_became_urgent_while_it_was_read(sole_staff):
    seen = unscored_post()
    score(seen.revision, disturbing=1.0)
    with pytest.raises(Refused, match="urgent lane"):
        decide(actor=sole_staff, review_id=seen.pk, verdict="accept")


def test_a_late_score_leaves_a_decision_standing_but_still_raises_a_crisis(moderator):
    review = unscored_post()
    decide(actor=moderator, review_id=review.pk, verdict="accept")
    revision = score(review.revision, {"offensive": 1.0}, disturbing=1.0)
    assert revision.publication == "accepted"
    assert Case.objects.get().revision == revision


def test_an_admin_without_the_role_cannot_decide(admin):
    with pytest.raises(PermissionDenied):
        decide(actor=admin, review_id=post().pk, verdict="accept")


def test_examples_load_once_and_leave_with_all_that_was_done_to_them(moderator):
    real = post("A real post")
    assert [load_examples(actor=moderator), load_examples(actor=moderator)] == [60, 0]
    first, second = Revision.objects.filter(item__is_example=True)[:2]
    decide(actor=moderator, review_id=review_of(score(first)).pk, verdict="escalate")
    on_screen = review_of(score(second))
    assert remove_examples(actor=moderator) == 60
    assert not has_examples()
    assert (Item.objects.get(), Case.objects.count()) == (real.revision.item, 0)
    with pytest.raises(Refused, match="removed"):
        decide(actor=moderator, review_id=on_screen.pk, verdict="accept")
