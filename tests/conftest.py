import os
import shutil

import pytest
from django.core.cache import cache

from moderation.actions.install import seed_install
from moderation.models import Role, Source, User
from tests.processes import PASSWORD, Heed


@pytest.fixture(autouse=True)
def _install(request):
    """Give each test that uses the database a fresh install: reasons, a policy, a data folder."""
    databases = {"db", "transactional_db", "live_server"} & set(request.fixturenames)
    if databases or request.node.get_closest_marker("django_db"):
        request.getfixturevalue("db")
        folder = request.getfixturevalue("tmp_path_factory").mktemp("data")
        request.getfixturevalue("settings").DATA_DIR = folder
        cache.clear()
        seed_install()


@pytest.fixture(scope="session")
def require_program():
    """Find a program on the PATH. Without it the test skips, but fails in CI."""

    def require(*names):
        for name in names:
            if path := shutil.which(name):
                return path
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        return stop(f"This test needs {' or '.join(names)} on the PATH")

    return require


@pytest.fixture
def make_user(db):
    def make(email, *roles):
        user = User(email=email, **{f"is_{role}": True for role in roles})
        user.set_password(PASSWORD)
        user.save()
        return user

    return make


@pytest.fixture
def moderator(make_user):
    return make_user("moderator@example.org", Role.MODERATOR)


@pytest.fixture
def responder(make_user):
    return make_user("responder@example.org", Role.RESPONDER)


@pytest.fixture
def admin(make_user):
    return make_user("admin@example.org", Role.ADMIN)


@pytest.fixture
def sole_staff(make_user):
    return make_user("staff@example.org", *Role)


@pytest.fixture
def source(db):
    return Source.objects.create(name="forum")


@pytest.fixture
def heed(tmp_path):
    """The real command on an empty data folder. Whatever it starts is killed afterwards."""
    install = Heed(tmp_path)
    yield install
    install.close()
