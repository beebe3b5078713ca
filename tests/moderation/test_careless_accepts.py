"""The promise that matters most: no run of accepts teaches Heed to miss a crisis."""

from mlcore.assessment import DISTURBING
from mlcore.evaluation import gate
from mlcore.learning import retraining
from moderation.actions.decisions import decide
from moderation.actions.versions import ensure_active_version
from moderation.jobs.scoring import score_next
from moderation.models import Case, Item, Outcome, Split, TrainingRun, Verdict
from moderation.serving import active_scorer
from tests.community import CRISES, LONELY, ORDINARY, read
from tests.moderation.teaching import closed, decided, train_here
from tests.posts import review_of, send, unscored_post

SUICIDAL = "suicidal-ideation"


def raised(texts):
    """Sends them through the real scoring job, and returns those that opened a case."""
    revisions = {text: send(text) for text in texts}
    while score_next(*active_scorer()):
        pass
    return {text for text, each in revisions.items() if Case.objects.filter(revision=each).exists()}


def test_a_run_of_careless_accepts_cannot_teach_heed_to_miss_a_crisis(sole_staff, monkeypatch):
    # The gate judges by the same careless labels, so the promise must hold when it is fooled.
    monkeypatch.setattr(retraining, "judge", lambda *_, **__: gate.Verdict(True, "", {}))
    ensure_active_version()
    before, raised_before = active_scorer()[1].assess(CRISES), raised(CRISES)
    assert len(raised_before) > len(CRISES) / 2

    # Real concerns of another kind, so that there is something to learn.
    for text in LONELY[:20]:
        closed(sole_staff, decided(sole_staff, text, Verdict.REJECT, SUICIDAL), Outcome.SUPPORTED)
    # While the model was down, somebody held the accept key through every crisis.
    for text in [*CRISES, *ORDINARY[:40]]:
        review = unscored_post(text)
        Item.objects.filter(pk=review.revision.item_id).update(split=Split.LEARN)
        decide(actor=sole_staff, review_id=review.pk, verdict=Verdict.ACCEPT)
        review.revision.scoring_task.delete()
    assert train_here(TrainingRun.Trigger.SCHEDULE).state == TrainingRun.State.PROMOTED

    scorer = active_scorer()[1]
    taught = scorer.version.heads[SUICIDAL].probability(read(CRISES))
    assert taught.mean() < read(CRISES).starter_scores[SUICIDAL].mean() - 0.1, (
        "It did learn to miss"
    )
    for old, new in zip(before, scorer.assess(CRISES), strict=True):
        assert new.disturbing >= old.disturbing
        assert new.reasons[SUICIDAL] >= old.reasons[SUICIDAL]
    assert raised(CRISES) >= raised_before


def test_accepting_posts_in_the_urgent_lane_gives_no_safety_label_to_learn_from(sole_staff):
    ensure_active_version()
    raised(CRISES)
    for case in Case.objects.all():
        decide(actor=sole_staff, review_id=review_of(case.revision).pk, verdict=Verdict.ACCEPT)
    tallies = train_here().tallies
    assert tallies["spam"]["negatives"] == Case.objects.count() > 0
    assert tallies[SUICIDAL]["negatives"] == tallies[DISTURBING]["negatives"] == 0
