import json
from datetime import UTC, datetime

import pytest
from django.db import OperationalError

from moderation.actions.decisions import decide
from moderation.actions.sources import create_key, revoke_key
from moderation.models import ApiKey, Content, Item, Priority, Revision, ScoringTask, Source
from tests.posts import review_of, score

URL = "/api/v1/items/"


@pytest.fixture
def key(db):
    return create_key(actor=None, source_name="forum")


@pytest.fixture
def send(client, key):
    def send(body, url=URL, key=key, content_type="application/json"):
        data = body if isinstance(body, bytes) else json.dumps(body)
        return client.post(url, data, content_type, headers={"Authorization": f"Bearer {key}"})

    return send


@pytest.fixture
def get(client, key):
    def get(external_id, key=key):
        return client.get(f"{URL}{external_id}/", headers={"Authorization": f"Bearer {key}"})

    return get


def test_an_item_is_stored_and_waits_for_the_model(send, get):
    item = {"external_id": 7, "text": "Hello", "author": "otter", "parent": "6"}
    response = send(item | {"link": "https://example.org/7", "date": "2026-03-31T15:05+01:00"})
    assert response.status_code == 201
    assert response.json() == get("7").json()
    assert response.json() == {
        "external_id": "7",
        "revision": 1,
        "status": "pending",
        "reasons": [],
        "scoring": "waiting",
        "assessment": None,
    }
    stored = Item.objects.get()
    assert (stored.author, stored.parent, stored.link) == ("otter", "6", "https://example.org/7")
    assert stored.posted_at == datetime(2026, 3, 31, 14, 5, tzinfo=UTC)


def test_the_same_item_twice_is_one_item(send):
    item = {"external_id": "a", "text": "Hello"}
    assert [send(item).status_code, send(item).status_code] == [201, 200]
    assert [each["revision"] for each in send([item, item]).json()] == [1, 1]
    assert (Item.objects.count(), Revision.objects.count(), ScoringTask.objects.count()) == (
        1,
        1,
        1,
    )


def test_changed_text_is_a_new_revision_even_when_changed_back(send, get):
    answers = send([{"external_id": "a", "text": text} for text in ("one", "two", "one")]).json()
    assert [each["revision"] for each in answers] == [1, 2, 3]
    assert get("a").json()["revision"] == 3


def test_an_accept_does_not_carry_over_to_an_edit(send, get, moderator):
    send({"external_id": "a", "text": "harmless"})
    decide(actor=moderator, review_id=review_of(score(Revision.objects.get())).pk, verdict="accept")
    assert get("a").json()["status"] == "accepted"
    assert send({"external_id": "a", "text": "harmless"}).json()["status"] == "accepted"
    assert send({"external_id": "a", "text": "now rude"}).json()["status"] == "pending"


def test_a_scored_item_has_its_assessment_and_then_its_reasons(send, get, moderator):
    send({"external_id": "a", "text": "Buy now"})
    revision = score(Revision.objects.get(), {"spam": 0.99}, passages=[("spam", 0, 7)])
    assessment = get("a").json()["assessment"]
    assert (assessment["reasons"]["spam"], assessment["reasons"]["not-right"]) == (0.99, None)
    assert assessment["passages"] == [{"reason": "spam", "start": 0, "end": 7}]
    assert get("a").json()["status"] == "pending"
    decide(actor=moderator, review_id=review_of(revision).pk, verdict="reject", reasons=["spam"])
    assert (get("a").json()["status"], get("a").json()["reasons"]) == ("rejected", ["spam"])


def test_a_possible_crisis_is_escalated(send, get):
    send({"external_id": "a", "text": "An invented crisis"})
    score(Revision.objects.get(), disturbing=1.0)
    item = get("a").json()
    assert (item["status"], item["assessment"]["urgent"]) == ("escalated", True)


def test_an_essay_is_screened_and_stays_out_of_the_queue(send, get):
    Source.objects.update(kind=Source.Kind.SCREENS)
    send({"external_id": "a", "text": "An invented essay"})
    assert review_of(score(Revision.objects.get())).lane == "essays"
    assert get("a").json()["status"] == "screened"


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        (b'{"text": ', "invalid_json", "line 1, column 10"),
        (b"", "invalid_json", "empty"),
        (b'{"text": "caf\xe9"}', "invalid_json", "UTF-8"),
        pytest.param(b"[" * 100_000, "invalid_json", "nested", id="nested"),
        ("words", "invalid_item", "JSON object"),
        (None, "invalid_item", "JSON object"),
        ({"text": "Hello"}, "missing_field", "external_id"),
        ({"external_id": "a"}, "missing_field", '"text"'),
        ({"external_id": "a", "text": " \n"}, "empty_text", "empty"),
        ({"external_id": "a", "text": "x" * 100_001}, "text_too_long", "100,000"),
        ({"external_id": "a", "text": 5}, "invalid_field", '"text" must be a string'),
        ({"external_id": True, "text": "a"}, "invalid_field", "external_id"),
        ({"external_id": "a\0", "text": "a"}, "invalid_field", "control character"),
        ({"external_id": "a" * 256, "text": "a"}, "invalid_field", "255"),
        ({"external_id": "a", "text": "a", "link": "javascript:x()"}, "invalid_field", "link"),
        ({"external_id": "a", "text": "a", "date": "01/02/2026"}, "invalid_field", "date"),
        ([{"external_id": "a", "text": "a"}, {"external_id": "b"}], "missing_field", "index 1"),
        ([{"external_id": "a", "text": "a"}] * 1001, "too_many_items", "1,000"),
    ],
)
def test_bad_input_names_its_cause_and_stores_nothing(send, body, code, cause):
    response = send(body)
    assert (response.status_code, response.json()["error"]["code"]) == (400, code)
    assert cause in response.json()["error"]["message"]
    assert not Item.objects.exists()


def test_a_body_over_the_limit_is_refused(send):
    response = send(b" " * (16 * 2**20 + 1))
    assert (response.status_code, response.json()["error"]["code"]) == (413, "body_too_large")


def test_the_longest_text_is_kept_whole(send):
    assert send({"external_id": "a", "text": "😀" * 100_000}).status_code == 201
    assert Content.objects.get().text == "😀" * 100_000


def test_what_no_database_can_store_is_replaced_in_place(send):
    send({"external_id": "a", "text": " a\0b\ud83dc "})
    assert Content.objects.get().text == " a\ufffdb\ufffdc "


def test_a_missing_slash_or_content_type_loses_no_post(send):
    body = {"external_id": "a", "text": "x=1&y=2"}
    form = "application/x-www-form-urlencoded"
    assert send(body, url=URL.rstrip("/"), content_type=form).status_code == 201


@pytest.mark.parametrize("external_id", ["t/12/3", "t/12/", "é ü", "100%"])
def test_any_id_can_be_read_back(send, get, external_id):
    send({"external_id": external_id, "text": "Hello"})
    assert get(external_id.replace("%", "%25")).json()["external_id"] == external_id


def test_keys_are_checked_and_never_stored(client, send, key, admin):
    item = {"external_id": "a", "text": "Hello"}
    assert client.post(URL).json()["error"]["code"] == "missing_key"
    wrong = send(item, key="heed_wrong")
    assert (wrong.status_code, wrong.json()["error"]["code"]) == (401, "invalid_key")
    assert key not in str(ApiKey.objects.values().get())
    revoke_key(actor=admin, key=ApiKey.objects.get())
    assert "revoked" in send(item).json()["error"]["message"]
    assert not Item.objects.exists()


def test_a_signed_in_browser_is_no_key(client, sole_staff):
    client.force_login(sole_staff)
    assert client.get(f"{URL}a/").status_code == 401


def test_a_key_reaches_only_its_own_source(send, get):
    other = create_key(actor=None, source_name="another forum")
    send({"external_id": "a", "text": "Ours"})
    assert get("a", key=other).json()["error"]["code"] == "not_found"
    assert send({"external_id": "a", "text": "Theirs"}, key=other).json()["revision"] == 1


def test_wrong_paths_and_methods_have_the_same_error_shape(client, key):
    headers = {"Authorization": f"Bearer {key}"}
    assert client.post("/api/v2/posts/", headers=headers).json()["error"]["code"] == "not_found"
    assert client.put(URL, headers=headers).json()["error"]["code"] == "method_not_allowed"


def test_an_unknown_query_parameter_is_ignored(send):
    assert send({"external_id": "a", "text": "Hello"}, url=f"{URL}?format=xml").status_code == 201


def test_a_failed_write_is_never_acknowledged(send, monkeypatch):
    def full(*args, **kwargs):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(ScoringTask.objects, "bulk_create", full)
    response = send({"external_id": "a", "text": "Hello"})
    assert (response.status_code, response.json()["error"]["code"]) == (503, "unavailable")
    assert not Item.objects.exists()


def test_a_long_list_takes_few_queries_and_yields_to_live_posts(
    send, django_assert_max_num_queries
):
    with django_assert_max_num_queries(30):
        send([{"external_id": n, "text": f"Post {n}"} for n in range(200)])
    assert set(ScoringTask.objects.values_list("priority", flat=True)) == {Priority.BATCH}


def test_duplicates_and_edits_share_a_split_and_a_fifth_is_for_checking(send):
    send([{"external_id": n, "text": f"Post number {n}"} for n in range(1000)])
    assert 130 < Item.objects.filter(split="check").count() < 270
    send({"external_id": "0", "text": "Quite another text"})
    send({"external_id": "copy", "text": "POST  number 0!"})
    send({"external_id": "copy of edit", "text": "quite another text"})
    twins = Item.objects.filter(external_id__in=["0", "copy", "copy of edit"])
    assert len(set(twins.values_list("group", "split"))) == 1
