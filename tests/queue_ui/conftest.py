import pytest
from django.test import Client


@pytest.fixture
def visit(db):
    """A browser that is signed in as the user. With `htmx`, it sends what htmx sends."""

    def sign_in(user, *, htmx=False):
        headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/?order=oldest"}
        client = Client(headers=headers if htmx else {})
        if user:
            client.force_login(user)
        return client

    return sign_in
