import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from moderation.actions.users import setup_token
from moderation.models import Decision, Role, ScorerStatus, User
from queue_ui.urls import urlpatterns
from tests.posts import post
from tests.processes import PASSWORD

NEEDS = {
    Role.MODERATOR: {"decide"},
    Role.RESPONDER: {"urgent", "case", "acknowledge_case", "close_case", "decide_case_post"},
    None: {"queue", "live", "load_examples", "remove_examples"},
}
ACCOUNT = {"email": "First@Example.org", "password": PASSWORD, "again": PASSWORD}


def routes():
    """Every page that needs one role, with that role. One not listed is for admins."""
    for route in urlpatterns:
        if route.name not in ("setup", "disputes"):
            url = reverse(route.name, kwargs=dict.fromkeys(route.pattern.converters, 1))
            yield url, next((r for r, names in NEEDS.items() if route.name in names), Role.ADMIN)


def call(client, url):
    response = client.get(url)
    return client.post(url) if response.status_code == 405 else response


@pytest.mark.parametrize("role", Role)
def test_each_page_admits_only_its_role(visit, make_user, role):
    client = visit(make_user("one@example.org", role))
    for url, needed in routes():
        response = call(client, url)
        assert (response.status_code == 403) == (needed not in (role, None)), url
        assert "no-store" in response["Cache-Control"], url


def test_the_signed_out_reach_no_page(visit):
    for url, _ in routes():
        assert call(visit(None), url)["Location"].startswith("/accounts/login/"), url


def test_each_role_lands_on_its_own_work(visit, responder, admin):
    assert visit(responder).get("/").url == "/urgent/"
    assert visit(admin).get("/").url == "/reasons/"


@pytest.mark.parametrize("has_csrf_cookie", [True, False])
def test_an_expired_sign_in_goes_to_sign_in_and_says_what_was_lost(db, has_csrf_cookie):
    client = Client(enforce_csrf_checks=not has_csrf_cookie)
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/?order=oldest"}
    response = client.post("/decide/", {"review": post().pk, "choice": "accept"}, headers=headers)
    assert response["HX-Redirect"] == "/accounts/login/?next=/%3Forder%3Doldest"
    assert "that was not saved" in client.get(response["HX-Redirect"]).text
    assert not Decision.objects.exists()


def test_the_set_up_link_makes_one_admin_and_signs_them_in(visit):
    client, link = visit(None), f"/setup/{setup_token()}/"
    assert "no admin yet" in client.get("/accounts/login/").text
    assert client.post("/setup/wrong/", ACCOUNT).status_code == 404
    assert "passwords differ" in client.post(link, ACCOUNT | {"again": "another"}).text
    assert "too short" in client.post(link, ACCOUNT | {"password": "x", "again": "x"}).text
    assert "Nothing is waiting" in client.post(link, ACCOUNT, follow=True).text
    assert visit(None).post(link, ACCOUNT | {"email": "b@example.org"}).status_code == 404
    assert User.objects.get().roles == list(Role)


def test_changing_a_password_signing_out_and_in(visit, moderator):
    client, new = visit(moderator), "quite another password"
    change = {"oldpassword": PASSWORD, "password1": new, "password2": new}
    assert "successfully changed" in client.post("/accounts/password/", change, follow=True).text
    client.post("/accounts/logout/")
    assert client.get("/").status_code == 302
    wrong = client.post("/accounts/login/", {"login": moderator.email, "password": PASSWORD})
    assert "not correct" in wrong.text
    client.post("/accounts/login/", {"login": moderator.email, "password": new})
    assert client.get("/").status_code == 200


def test_the_banner_says_why_nothing_is_scored(visit, moderator):
    client = visit(moderator)
    assert "is not running" in client.get("/").text
    ScorerStatus.objects.create(state="unavailable", detail="No <hub>", reported_at=timezone.now())
    assert "No &lt;hub&gt;" in client.get("/live/").text
    ScorerStatus.objects.update(state="ready")
    assert "not being scored" not in client.get("/").text


def test_everyone_is_told_when_nobody_would_see_a_case(visit, moderator, make_user):
    assert "Nobody is watching the urgent lane" in visit(moderator).get("/").text
    make_user("lead@example.org", Role.RESPONDER)
    assert "Nobody is watching" not in visit(moderator).get("/").text


def test_error_pages_name_the_cause(visit, moderator, monkeypatch):
    client = visit(moderator)
    assert "There is no such page" in client.get("/nothing/").text
    assert "needs the responder role" in client.get("/urgent/").text
    assert "HEED_PUBLIC_URL" in client.get("/", headers={"Host": "unknown.invalid"}).text
    assert "was not saved" in Client(enforce_csrf_checks=True).post("/keys/").text
    monkeypatch.setattr("queue_ui.views.queue.take_next", None)
    client.raise_request_exception = False
    response = client.get("/")
    assert response.status_code == 500
    assert "The server failed" in response.text
