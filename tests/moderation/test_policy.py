import pytest
from django.core.exceptions import PermissionDenied

from moderation.actions.reasons import add_reason, edit_reason, set_urgent_threshold
from moderation.jobs.upkeep import follow_policy
from moderation.models import AuditEntry, Case, Policy, Reason
from moderation.queries.policy import current_policy, reasons_in_force
from moderation.refusals import Refused
from tests.posts import post, review_of


def edit(admin, slug, **changes):
    reason = Reason.objects.get(slug=slug)
    fields = {"name": reason.name, "guidance": reason.guidance, "concern": reason.concern}
    fields["threshold"] = current_policy().thresholds[slug]
    return edit_reason(actor=admin, reason=reason, **fields | changes)


def test_an_install_starts_with_the_built_in_reasons(db):
    assert [reason.slug for reason in reasons_in_force()] == [
        *("suicidal-ideation", "offensive", "personal-information", "unsafe-contact"),
        *("encourages-harm", "unclear", "not-right", "spam"),
    ]


def test_a_new_reason_makes_a_new_policy_and_leaves_the_old_one(admin):
    before = current_policy()
    reason = add_reason(actor=admin, name=" Legal  advice ", threshold=0.6)
    assert (reason.slug, reasons_in_force().last()) == ("legal-advice", reason)
    assert current_policy().thresholds == before.thresholds | {"legal-advice": 0.6}
    assert Policy.objects.get(pk=before.pk).thresholds == before.thresholds


def test_renaming_keeps_the_slug_and_is_audited(admin):
    assert edit(admin, "spam", name="Adverts").slug == "spam"
    entry = AuditEntry.objects.get(action="reason.edited")
    assert (entry.actor, entry.before["name"], entry.after["name"]) == (admin, "Spam", "Adverts")
    assert Policy.objects.count() == 1


@pytest.mark.parametrize("name", ["", "!!", "SPAM", "Not right", "Urgent", "Disturbing", "x" * 81])
def test_a_name_must_be_new_and_in_words(admin, name):
    with pytest.raises(Refused) as refusal:
        add_reason(actor=admin, name=name)
    assert refusal.value.code == "name"


@pytest.mark.parametrize("threshold", [0, -0.1, 1.1, float("nan")])
def test_a_threshold_is_a_probability(admin, threshold):
    with pytest.raises(Refused, match="threshold"):
        edit(admin, "spam", threshold=threshold)
    with pytest.raises(Refused, match="threshold"):
        set_urgent_threshold(actor=admin, threshold=threshold)


def test_suicidal_thoughts_never_become_rule_breaking(admin):
    with pytest.raises(Refused, match="safety"):
        edit(admin, "suicidal-ideation", concern="readers")


def test_only_admins_change_the_policy(moderator):
    with pytest.raises(PermissionDenied):
        add_reason(actor=moderator, name="Homework")
    with pytest.raises(PermissionDenied):
        edit(moderator, "spam", threshold=0.9)
    with pytest.raises(PermissionDenied):
        set_urgent_threshold(actor=moderator, threshold=0.9)


def test_waiting_posts_follow_a_new_threshold(admin):
    review = post("An invented advert", {"spam": 0.002})
    edit(admin, "spam", threshold=0.001)
    assert [follow_policy(), follow_policy()] == [True, False]
    assert (review.suggested, review_of(review.revision).suggested) == ("", "spam")


def test_a_lower_urgent_threshold_raises_waiting_posts_and_a_higher_closes_none(admin):
    review = post(disturbing=0.02)
    assert not Case.objects.exists()
    for threshold in (0.01, 0.99):
        set_urgent_threshold(actor=admin, threshold=threshold)
        follow_policy()
        assert Case.objects.get().closed_at is None
        assert review_of(review.revision).lane == "urgent"
    entry = AuditEntry.objects.filter(action="policy.changed").latest("id")
    assert (entry.before, entry.after) == ({"urgent_threshold": 0.01}, {"urgent_threshold": 0.99})
