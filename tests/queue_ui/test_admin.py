import re

import pytest

from moderation.actions.reasons import set_urgent_threshold
from moderation.models import ApiKey, Reason
from moderation.queries.policy import current_policy

REASON = {"name": "Medical <advice>", "guidance": "", "concern": "readers", "threshold": "35"}


def test_a_reason_is_added_and_edited(visit, admin):
    client = visit(admin)
    assert "Medical &lt;advice&gt;" in client.post("/reasons/add/", REASON, follow=True).text
    assert current_policy().thresholds["medical-advice"] == 0.35
    url = f"/reasons/{Reason.objects.get(slug='medical-advice').pk}/"
    assert 'value="35"' in client.get(url).text
    client.post(url, REASON | {"name": "Doses", "threshold": "72.5"})
    assert Reason.objects.get(slug="medical-advice").name == "Doses"
    assert current_policy().thresholds["medical-advice"] == 0.725


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("name", "SPAM", "has that name"),
        ("name", "!!!", "needs a name in words"),
        ("threshold", "0", "above 0%"),
        ("threshold", "150", "at most 100%"),
        ("threshold", "nan", "Enter a number"),
    ],
)
def test_a_bad_reason_names_the_cause_and_keeps_the_rest(visit, admin, field, value, cause):
    page = visit(admin).post("/reasons/add/", REASON | {field: value, "guidance": "Keep me"}).text
    assert re.search(f'id="id_{field}_error"[^<]*{cause}', page)
    assert "Keep me" in page
    assert Reason.objects.count() == 8


def test_the_urgent_threshold_changes_only_when_it_is_changed(visit, admin):
    set_urgent_threshold(actor=admin, threshold=0.3141592)
    client = visit(admin)
    assert 'value="31.42"' in client.get("/reasons/").text
    client.post("/reasons/", {"threshold": "31.42"})
    assert current_policy().urgent_threshold == 0.3141592
    assert "below 100%" in client.post("/reasons/", {"threshold": "100"}).text
    client.post("/reasons/", {"threshold": "20"})
    assert current_policy().urgent_threshold == 0.2


def test_a_key_is_shown_once_and_works_until_revoked(visit, admin):
    client = visit(admin)
    secret = re.search(r'id="secret"[^>]*>([^<]+)', client.post("/keys/", {"name": "A"}).text)[1]
    assert secret not in client.get("/keys/").text

    def submit():
        item, headers = {"external_id": "1", "text": "Hi"}, {"Authorization": f"Bearer {secret}"}
        return visit(None).post("/api/v1/items/", item, "application/json", headers=headers)

    assert submit().status_code == 201
    assert "Revoked" in client.post(f"/keys/{ApiKey.objects.get().pk}/revoke/", follow=True).text
    assert submit().status_code == 401
