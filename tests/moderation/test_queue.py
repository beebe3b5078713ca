from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.utils import timezone

from moderation.actions.reasons import add_reason, edit_reason
from moderation.actions.reviews import take_next
from moderation.jobs.upkeep import follow_policy
from moderation.models import Order, Policy, Review, Revision, Role
from moderation.queries.policy import current_policy
from moderation.queries.queue import counts, queue_for
from tests.posts import post, review_of, score, send, unscored_post


def texts(user, order):
    return [review.revision.content.text for review in queue_for(user, order)]


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        (Order.PRIORITY, ["unscored", "rude", "doubtful", "fine"]),
        (Order.LIKELIEST_REJECTED, ["rude", "unscored", "doubtful", "fine"]),
        (Order.LEAST_CERTAIN, ["unscored", "doubtful", "rude", "fine"]),
        (Order.LIKELIEST_FINE, ["fine", "doubtful", "unscored", "rude"]),
        (Order.OLDEST, ["doubtful", "fine", "rude", "unscored"]),
    ],
)
def test_each_order(moderator, order, expected):
    post("doubtful", {"offensive": 0.45})
    post("fine", {"offensive": 0.01})
    post("rude", {"offensive": 0.95})
    unscored_post("unscored")
    assert texts(moderator, order) == expected


def test_waiting_raises_a_post_above_a_likelier_newcomer(moderator):
    old = send("waited two days")
    Revision.objects.update(received_at=timezone.now() - timedelta(days=2))
    score(old, {"spam": 0.01})
    post("just arrived", {"spam": 0.99})
    assert texts(moderator, Order.PRIORITY) == ["waited two days", "just arrived"]


def test_a_post_that_reaches_a_low_threshold_is_read_before_a_likelier_one_that_does_not(moderator):
    policy = current_policy()
    thresholds = policy.thresholds | {"offensive": 0.05, "spam": 0.9}
    Policy.objects.create(urgent_threshold=policy.urgent_threshold, thresholds=thresholds)
    post("perhaps spam", {"spam": 0.3})
    post("perhaps rude", {"offensive": 0.1})
    assert texts(moderator, Order.PRIORITY) == ["perhaps rude", "perhaps spam"]


def test_text_that_the_model_cannot_read_goes_first_and_never_counts_as_fine(moderator):
    post("likely rude", {"offensive": 0.4})
    unread = post("otro idioma", {"offensive": 0.0}, unread=True)
    assert unread.revision.scoring == "unread"
    assert texts(moderator, Order.PRIORITY)[0] == "otro idioma"
    assert texts(moderator, Order.LIKELIEST_FINE)[-1] == "otro idioma"


def test_the_suggestion_is_the_likeliest_reason_that_reached_its_threshold(db):
    assert post("a", {"spam": 0.98, "offensive": 0.99, "gone": 1.0}).suggested == "offensive"
    assert post("b", {"spam": 0.001}).suggested == ""


def test_two_moderators_get_different_posts_until_a_lease_expires(moderator, make_user):
    colleague = make_user("colleague@example.org", Role.MODERATOR)
    first, second = post("first", {"spam": 0.9}), post("second", {"spam": 0.1})
    assert take_next(actor=moderator) == first
    assert take_next(actor=colleague) == second
    assert take_next(actor=moderator) == first
    Review.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    assert take_next(actor=colleague) == first


def test_changing_order_gives_back_the_post_that_was_held(moderator, make_user):
    first, _ = post("first", {"spam": 0.9}), post("second", {"spam": 0.1})
    take_next(actor=moderator)
    take_next(actor=moderator, order=Order.LIKELIEST_FINE)
    assert take_next(actor=make_user("colleague@example.org", Role.MODERATOR)) == first


def test_a_score_that_arrives_during_reading_keeps_the_lease(moderator):
    review = unscored_post()
    take_next(actor=moderator)
    scored = review_of(score(review.revision, {"spam": 0.99}))
    assert (scored.pk, scored.leased_by, scored.suggested) == (review.pk, moderator, "spam")


def test_only_moderators_work_the_queue(admin):
    with pytest.raises(PermissionDenied):
        take_next(actor=admin)


def test_counts_tell_only_responders_about_cases(moderator, responder):
    post("fine")
    unscored_post()
    send("waiting")
    post("crisis", disturbing=1.0)
    seen = counts(moderator)
    assert (seen.queue, seen.unscored, seen.scoring, seen.urgent) == (2, 1, 1, None)
    assert (counts(responder).urgent, counts(responder).unacknowledged) == (1, 1)


@pytest.mark.parametrize("order", Order)
def test_no_order_sorts_the_whole_queue(moderator, order):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL plans by statistics, which an empty table lacks")
    plan = queue_for(moderator, order)[:1].explain()
    assert "TEMP B-TREE" not in plan
    assert "SCAN" not in plan


@pytest.mark.parametrize("slug", ["suicidal-ideation", "unsafe-contact", "encourages-harm"])
def test_a_grave_reason_goes_before_certain_junk_that_has_waited_all_night(moderator, slug):
    old = send("spam")
    Revision.objects.update(received_at=timezone.now() - timedelta(hours=20))
    score(old, {"spam": 1.0})
    post("mash", {"unclear": 1.0}, unread=True)
    post("grave", {slug: current_policy().thresholds[slug]})
    assert texts(moderator, Order.PRIORITY)[0] == "grave"


def test_a_near_miss_is_grave_and_a_learned_reason_leads_the_ordinary_posts(moderator):
    add_reason(actor=None, name="Horoscopes")
    post("fine", {"offensive": 0.02})
    post("rude", {"offensive": 0.7})
    post("horoscope", {"horoscopes": 0.9})
    post("near miss", disturbing=0.6 * current_policy().urgent_threshold)
    post("nearer miss", disturbing=0.9 * current_policy().urgent_threshold)
    expected = ["nearer miss", "near miss", "horoscope", "rude", "fine"]
    assert texts(moderator, Order.PRIORITY) == expected


def test_a_reason_that_an_admin_calls_a_safety_matter_becomes_grave(moderator, admin):
    fields = {"name": "Running away", "guidance": "", "threshold": 0.5}
    reason = add_reason(actor=admin, **fields)
    post("spam", {"spam": 1.0})
    post("leaving", {reason.slug: 0.6})
    assert texts(moderator, Order.PRIORITY) == ["spam", "leaving"]
    edit_reason(actor=admin, reason=reason, concern="safety", **fields)
    follow_policy()
    assert texts(moderator, Order.PRIORITY) == ["leaving", "spam"]


def test_one_key_never_turns_a_likely_suicidal_author_away_as_a_rule_breaker(db):
    review = post("both", {"offensive": 1.0, "suicidal-ideation": 0.95})
    assert review.suggested == "suicidal-ideation"
