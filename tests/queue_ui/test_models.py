import shutil

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from mlcore.assessment import DISTURBING
from mlcore.augment.recipe import OPERATIONS
from mlcore.learning.report import Finding, Report, Result
from moderation.actions.findings import record_attempts
from moderation.actions.reasons import add_reason
from moderation.actions.training import finish
from moderation.actions.versions import ensure_active_version, folder_of
from moderation.models import ModelVersion, Reason, TrainingRun, TrainingSchedule, Verdict
from moderation.queries import tallies
from moderation.queries.learning import training_plan
from tests.community import HOROSCOPES, ORDINARY
from tests.moderation.teaching import claim, decided, teach, train_here


@pytest.fixture
def page(visit, sole_staff):
    return visit(sole_staff)


def test_before_the_model_has_loaded_the_page_says_what_to_do(page):
    text = page.get("/models/").text
    assert "No model is serving yet" in text
    assert "Needs at least 5 more posts of this kind" in text


def test_the_button_asks_for_a_run_whose_steps_and_end_are_shown(page):
    assert "Waiting to start" in page.post("/models/retrain/", follow=True).text
    run = claim()
    TrainingRun.objects.update(message="Learning: <b>Spam</b>")
    status = f"/models/runs/{run.pk}/status/"
    assert "Learning: &lt;b&gt;Spam&lt;/b&gt;…" in page.get(status).text
    assert "of a budget of 10 minutes" in page.get(status).text
    finish(run, TrainingRun.State.FAILED, "The disk is full.")
    assert page.get(status).headers["HX-Refresh"] == "true"
    assert "The disk is full." in page.get("/models/").text


def test_a_version_shows_what_the_gate_did_and_rolls_back_in_one_click(page, sole_staff):
    ensure_active_version()
    add_reason(actor=sole_staff, name="Horoscopes")
    teach(sole_staff, "horoscopes", HOROSCOPES[:10], ORDINARY[:12])
    trained = train_here().version
    text = page.get("/models/").text
    for shown in ("Passed provisionally", "10 of this kind, 12 fine", "Roll back to v1"):
        assert shown in text
    text = page.post("/models/v1/activate/", follow=True).text
    assert "v1 is serving" in text
    assert "Another version has been chosen since" in text

    shutil.rmtree(folder_of(trained))
    text = page.post(f"/models/{trained.name}/activate/", follow=True).text
    assert "missing or damaged" in text
    assert "v1 is serving" in text


def test_a_run_that_made_no_version_still_says_why(page):
    report = Report([Finding("spam", Result.FAILED, "It is too close to guessing.")])
    finish(claim(), TrainingRun.State.UNCHANGED, "Nothing passed.", report=report.to_json())
    text = page.get("/models/").text
    assert "Did not pass" in text
    assert "It is too close to guessing." in text


def test_the_schedule_is_saved_and_a_wrong_one_is_refused(page):
    chosen = {"every_hours": 24, "sooner_after": 100, "budget_minutes": 30}
    page.post("/models/schedule/", chosen)
    wrong = page.post("/models/schedule/", chosen | {"every_hours": 7}, follow=True)
    assert "Choose one of" in wrong.text
    assert TrainingSchedule.objects.values(*chosen).get() == chosen


def test_cancel_ends_the_run_on_screen_and_never_the_next(page):
    run = claim()
    cancel = f"/models/runs/{run.pk}/cancel/"
    assert cancel in page.get("/models/").text
    assert "Cancelled by staff@example.org" in page.post(cancel, follow=True).text
    following = claim()
    assert "had already ended" in page.post(cancel, follow=True).text
    assert TrainingRun.objects.get(state="running") == following
    assert "Cancelled by" in page.get("/models/runs/").text


def test_augmentation_is_saved_and_wrong_values_are_named(page):
    def send(**changed):
        typed = {f"{each}_{part}": 0 for each in OPERATIONS for part in ("alpha", "n")}
        typed |= {"mode": "fixed", "synonyms": "word2vec"} | changed
        return page.post("/models/augmentation/", typed, follow=True).text

    assert "makes no copies" in send()
    assert "less than or equal to 0.5" in send(swap_alpha=10, swap_n=2)
    assert "Enter a number" in send(swap_alpha="nan", swap_n=2)
    assert training_plan().augmentation == "auto"
    assert "Augmentation is saved" in send(swap_alpha=0.2, swap_n=3)
    plan = training_plan()
    assert (plan.augmentation, plan.recipe.synonyms, plan.recipe.copies) == ("fixed", "word2vec", 3)
    assert 'name="swap_alpha" value="0.2"' in page.get("/models/augmentation/").text


def test_only_responders_see_counts_of_cases(visit, page, admin, sole_staff):
    for text in ORDINARY[:3]:
        decided(sole_staff, text, Verdict.REJECT, "suicidal-ideation")
    why = "It raises 2 of 3 real concerns"
    report = Report(
        [Finding(slug, Result.FAILED, why) for slug in ("suicidal-ideation", DISTURBING)]
    )
    run = claim()
    record_attempts(run, report, [])
    finish(run, TrainingRun.State.UNCHANGED, "Nothing passed.", report=report.to_json())
    ModelVersion.objects.update(report=report.to_json())
    reason = Reason.objects.get(slug="suicidal-ideation")
    for path in ("/models/", "/models/runs/", f"/models/reasons/{reason.pk}/"):
        assert why in page.get(path).text
        text = visit(admin).get(path).text
        assert "only responders see them" in text
        assert not any(count in text for count in (why, "3 of this kind", "Needs at least 2 more"))


def test_a_large_install_shows_the_last_runs_count_without_reading_every_label(
    page, sole_staff, monkeypatch
):
    monkeypatch.setattr(tallies, "COUNTED_LIVE", 3)
    teach(sole_staff, "spam", HOROSCOPES[:2], ORDINARY[:3])
    assert "The next retraining counts its labels" in page.get("/models/").text
    train_here()
    decided(sole_staff, ORDINARY[3])
    text = page.get("/models/").text
    assert "2 of this kind, 3 fine" in text
    assert "Labels were counted" in text


def test_more_versions_cost_no_more_queries(page):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            page.get("/models/")
        return len(captured)

    ensure_active_version()
    queries()
    few = queries()
    ModelVersion.objects.bulk_create(ModelVersion(name=f"v{n}") for n in range(2, 30))
    assert queries() == few
    assert "v1</h3>" in page.get("/models/?page=3").text
