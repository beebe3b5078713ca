"""The real `heed` command, with no server."""

import json
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from tests.processes import PASSWORD

ROOT = Path(__file__).parents[2]
COMMANDS = ["serve", "score", "import", "train", "evaluate", "key", "user"]


def test_help_lists_the_commands_without_loading_django(heed):
    result = heed.run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert all(f"  {name} " in result.stdout for name in COMMANDS)
    assert "django" not in result.stderr
    assert not heed.data.exists()


def test_manage_py_offers_the_same_commands(heed):
    command = [sys.executable, ROOT / "manage.py", "help", "--commands"]
    listed = subprocess.run(command, env=heed.env, capture_output=True, text=True, check=True)
    assert set(COMMANDS) <= set(listed.stdout.split())


def test_an_unknown_command_fails(heed):
    result = heed.run("sever", check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert "no command 'sever'" in result.stderr


def test_commands_started_together_share_one_private_install(heed):
    for process, log in [heed.start("key", "create", "forum") for _ in range(3)]:
        assert process.wait() == 0, log.read_text()
    assert heed.sql("SELECT count(*), count(DISTINCT source_id) FROM moderation_apikey") == [(3, 1)]
    for path in (heed.data, heed.data / "secret-key", heed.data / "heed.sqlite3"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [("HEED_DATA_DIR", __file__), ("HEED_PUBLIC_URL", "example.org"), ("DATABASE_URL", "nonsense")],
)
def test_a_bad_setting_is_named(heed, name, value):
    result = heed.run("key", "create", "forum", env={name: value}, check=False)
    assert result.returncode == 1
    assert name in result.stderr
    assert "Traceback" not in result.stderr


def test_user_create_reads_the_password_from_standard_input(heed):
    roles = ["--role", "moderator", "--role", "admin"]
    result = heed.run("user", "create", "Sam@Example.org", *roles, input=f"{PASSWORD}\n")
    assert "nobody can see the urgent lane" in result.stderr
    [(*fields, hashed)] = heed.sql(
        "SELECT email, is_moderator, is_responder, is_admin, password FROM moderation_user"
    )
    assert fields == ["sam@example.org", 1, 0, 1]
    assert PBKDF2PasswordHasher().verify(PASSWORD, hashed)


def test_score_prints_a_line_for_each_row_in_order_and_stores_nothing(heed):
    crisis = "🙂 Nice day. I want to kill myself tonight."
    rows = [
        {"id": "calm", "text": "We planted tomatoes in the school garden."},
        {"id": "empty", "text": " "},
        {"text": crisis},
        {"id": "long", "text": "x" * 100_001},
    ]
    lines = "\n".join(map(json.dumps, rows))
    result = heed.run("score", "-", input=lines, check=False)
    calm, empty, urgent, long = map(json.loads, result.stdout.splitlines())
    assert list(calm) == ["id", "reasons", "disturbing", "urgent", "unread", "model", "passages"]
    assert (calm["id"], calm["urgent"], calm["reasons"]["not-right"]) == ("calm", False, None)
    assert (urgent["id"], urgent["urgent"]) == ("3", True)
    assert any("kill myself" in crisis[each["start"] : each["end"]] for each in urgent["passages"])
    assert (set(empty), empty["id"]) == ({"id", "error"}, "empty")
    assert "100,000" in long["error"]
    assert result.returncode == 1
    assert heed.sql("SELECT count(*) FROM moderation_item") == [(0,)]


@pytest.mark.parametrize("command", ["score", "import"])
def test_a_missing_column_is_named(heed, command):
    result = heed.run(command, "-", input="id,message\n1,Hello\n", check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert '"text"' in result.stderr
    assert "Traceback" not in result.stderr
