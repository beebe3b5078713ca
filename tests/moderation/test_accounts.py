import pytest

from moderation.actions.users import create_first_admin, create_user, setup_token
from moderation.models import Role
from moderation.refusals import Refused
from tests.processes import PASSWORD


def test_staff_sign_in_by_email_in_any_case(client, moderator):
    form = {"login": "Moderator@Example.org", "password": PASSWORD}
    assert client.post("/accounts/login/", form).status_code == 302
    assert client.session["_auth_user_id"] == str(moderator.pk)


def test_a_wrong_password_signs_nobody_in(client, moderator):
    response = client.post("/accounts/login/", {"login": moderator.email, "password": "wrong"})
    assert response.status_code == 200
    assert "_auth_user_id" not in client.session


def test_nobody_can_sign_up(client, db):
    assert client.get("/accounts/signup/").status_code == 404


def test_pages_allow_only_their_own_scripts_and_styles(client, db):
    policy = client.get("/accounts/login/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_the_set_up_link_makes_one_admin_with_every_role(db):
    token = setup_token()
    with pytest.raises(Refused, match="link"):
        create_first_admin(token="é wrong", email="first@example.org", password=PASSWORD)
    first = create_first_admin(token=token, email="first@example.org", password=PASSWORD)
    assert (first.roles, setup_token()) == (list(Role), None)
    with pytest.raises(Refused, match="link"):
        create_first_admin(token=token, email="second@example.org", password=PASSWORD)


@pytest.mark.parametrize(
    ("email", "password", "cause"),
    [
        ("MODERATOR@example.org", PASSWORD, "already has an account"),
        ("not an address", PASSWORD, "not an e-mail address"),
        ("new@example.org", "password", "too common"),
        ("new@example.org", "", "too short"),
    ],
)
def test_a_bad_account_is_refused_with_its_cause(admin, moderator, email, password, cause):
    with pytest.raises(Refused, match=cause):
        create_user(actor=admin, email=email, password=password, roles=[Role.MODERATOR])
