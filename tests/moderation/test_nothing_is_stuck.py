"""Whatever happens to posts, and in whatever order, each undecided one is before someone."""

import random
from contextlib import suppress

import pytest

from moderation.actions.cases import close_case, has_had_case
from moderation.actions.decisions import decide
from moderation.actions.reasons import set_urgent_threshold
from moderation.jobs.upkeep import follow_policy, hand_over_late
from moderation.models import Case, Outcome, Review, Revision
from moderation.queries.cases import revisions_of, urgent_lane
from moderation.refusals import Refused
from tests.posts import score, send


def act_at_random(rng, staff):
    def any_of(rows):
        return rng.sample(rows, min(1, len(rows)))

    match rng.choice(["send", "send", "score", "score", "fail", "decide", "close", "policy"]):
        case "send":
            send(rng.choice("abc"), external_id=rng.choice("123"))
        case "score":
            for revision in any_of(list(Revision.objects.filter(scoring_task__isnull=False))):
                score(revision, disturbing=rng.choice([0.0, 0.0, 0.4, 1.0]))
        case "fail":
            hand_over_late(model_is_down=True)
        case "decide":
            for review in any_of(list(Review.objects.order_by("-pk")[:4])):
                verdict = rng.choice(["accept", "reject", "escalate"])
                reasons = [rng.choice(["spam", "suicidal-ideation"])]
                decide(actor=staff, review_id=review.pk, verdict=verdict, reasons=reasons)
        case "close":
            for case in any_of(list(Case.objects.filter(closed_at=None))):
                outcome = rng.choice([Outcome.NO_CONCERN, Outcome.NO_CONCERN, Outcome.REFERRED])
                latest = revisions_of(case)[-1].pk
                close_case(actor=staff, case_id=case.pk, outcome=outcome, revision_id=latest)
        case "policy":
            set_urgent_threshold(actor=staff, threshold=rng.choice([0.3, 0.7]))
            follow_policy()


@pytest.mark.parametrize("seed", range(5))
def test_every_undecided_post_is_with_the_model_or_in_the_right_lane(sole_staff, seed):
    rng = random.Random(seed)
    for _ in range(100):
        with suppress(Refused):
            act_at_random(rng, sole_staff)

        undecided = Revision.objects.filter(is_current=True, publication="pending")
        assert not undecided.filter(scoring="waiting", scoring_task__late_at=None).exists()
        expected = undecided.exclude(scoring="waiting").values_list("pk", "item__restricted")
        reviews = Review.objects.filter(closed_at=None)
        assert sorted(reviews.values_list("revision", "lane")) == sorted(
            (pk, "urgent" if restricted else "queue") for pk, restricted in expected
        )
        in_lane = {case.item_id for case in urgent_lane(sole_staff)}
        assert in_lane >= {review.revision.item_id for review in reviews.filter(lane="urgent")}
        assert not Case.objects.filter(closed_at=None, item__restricted=False).exists()
    assert all(map(has_had_case, Revision.objects.filter(assessment__disturbing=1.0)))
