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
