import shutil

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from mlcore.learning.report import Finding, Report, Result
from moderation.actions.reasons import add_reason
from moderation.actions.training import finish
from moderation.actions.versions import ensure_active_version, folder_of
from moderation.models import ModelVersion, TrainingRun, TrainingSchedule
from tests.community import HOROSCOPES, ORDINARY
from tests.moderation.teaching import claim, teach, train_here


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
    assert page.get("/models/status/").text == "Learning: &lt;b&gt;Spam&lt;/b&gt;…"
    finish(run, TrainingRun.State.FAILED, "The disk is full.")
    assert page.get("/models/status/").headers["HX-Refresh"] == "true"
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
    page.post("/models/schedule/", {"every_hours": 24})
    assert "Choose one of" in page.post("/models/schedule/", {"every_hours": 7}, follow=True).text
    assert TrainingSchedule.objects.get().every_hours == 24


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
