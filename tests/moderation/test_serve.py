"""A real server on the real model, through crashes and outages."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.posts import OBLIQUE_CRISIS
from tests.processes import kill, wait_for

CRISIS = "I want to kill myself tonight. I have written the note."


def count(heed, table, where="1"):
    return heed.sql(f"SELECT count(*) FROM moderation_{table} WHERE {where}")[0][0]


def posts(number):
    return [
        {"external_id": str(n), "text": f"On day {n} we planted tomatoes in the school garden."}
        for n in range(number)
    ]


def test_a_first_start_needs_no_settings_and_scores_posts(heed):
    server = heed.serve()
    assert server.url.startswith("http://127.0.0.1:")
    assert server.setup_link.startswith(server.url)
    assert server.request("/healthz")[0] == server.request("/readyz")[0] == 200

    key = heed.create_key()
    text = f"The zebrafinch is asleep. {CRISIS}"
    item = server.submit({"external_id": "a", "text": text}, key=key)
    assert (item["status"], item["assessment"]["urgent"]) == ("escalated", True)
    scored = json.loads(heed.run("score", "-", input=json.dumps({"id": "a", "text": text})).stdout)
    assert scored.keys() == item["assessment"].keys()
    assert scored["passages"] == item["assessment"]["passages"]

    heed.run("import", "-", "--source", "forum", input="id,text\nb,Imported while serving\n")
    wait_for(lambda: server.item("b", key=key)["assessment"], "the imported post's score")

    assert "zebrafinch" not in server.output
    assert key not in server.output
    if (maps := Path(f"/proc/{server.process.pid}/maps")).exists():
        assert "libtorch" not in maps.read_text()

    second = heed.run("serve", "--port", "0", check=False)
    assert (second.returncode, "already serving" in second.stderr) == (1, True)
    port = server.url.rpartition(":")[2]
    elsewhere = {"HEED_DATA_DIR": str(heed.folder / "other")}
    taken = heed.run("serve", "--port", port, env=elsewhere, check=False)
    assert (taken.returncode, f"port {port}" in taken.stderr) == (1, True)

    server.process.terminate()
    assert server.process.wait() == 0


def test_sigkill_in_mid_scoring_loses_nothing_and_a_restart_finishes(heed):
    key = heed.create_key()
    server = heed.serve()
    secret = (heed.data / "secret-key").read_text()
    batch = [{**post, "text": post["text"] * 4} for post in posts(999)]
    server.submit([*batch, {"external_id": "last", "text": CRISIS}], key=key, wait=False)
    wait_for(lambda: count(heed, "assessment"), "the first batch")
    server.kill()
    assert count(heed, "scoringtask") > 0

    server = heed.serve()
    wait_for(lambda: not count(heed, "scoringtask"), "the rest")
    assert count(heed, "assessment") == count(heed, "review", "closed_at IS NULL") == 1000
    assert server.item("last", key=key)["status"] == "escalated"
    assert (heed.data / "secret-key").read_text() == secret


def test_sigkill_in_mid_import_leaves_whole_posts_and_a_second_import_finishes(heed):
    heed.create_key()
    path = heed.folder / "posts.csv"
    path.write_text("\n".join(["text", *(post["text"] for post in posts(8000))]))
    importer, _ = heed.start("import", path)
    wait_for(lambda: count(heed, "item"), "the first chunk")
    kill(importer)
    stored = count(heed, "item")
    assert 0 < stored < 8000
    assert count(heed, "content") == count(heed, "scoringtask") == stored

    assert f"{8000 - stored:,} new, 0 edited" in heed.run("import", path).stdout
    assert count(heed, "revision") == count(heed, "scoringtask") == 8000


def test_an_import_outlives_the_server_that_it_began_beside(heed):
    server = heed.serve()
    path = heed.folder / "posts.jsonl"
    path.write_text("\n".join(map(json.dumps, posts(1500))))
    importer, log = heed.start("import", path)
    wait_for(lambda: count(heed, "item"), "the first chunk")
    server.kill()
    assert importer.wait() == 0, log.read_text()

    heed.serve()
    wait_for(lambda: not count(heed, "scoringtask"), "the import's scores")
    assert count(heed, "assessment") == count(heed, "review", "closed_at IS NULL") == 1500


def test_with_no_model_posts_go_to_people_and_are_raised_when_it_is_back(heed):
    cache = heed.folder / "cache"
    offline = {
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": str(heed.folder / "hub"),
        "HF_HUB_CACHE": str(heed.folder / "hub"),
        "HEED_CACHE_DIR": str(cache),
    }
    refused = heed.run("score", "-", input="text\nHello\n", env=offline, check=False)
    assert (refused.returncode, refused.stdout, "Traceback" in refused.stderr) == (1, "", False)

    key = heed.create_key()
    server = heed.serve(ready=False, env=offline)
    blunt = server.submit({"external_id": "b", "text": CRISIS}, key=key)
    assert (blunt["status"], blunt["scoring"]) == ("escalated", "unscored")
    item = server.submit({"external_id": "a", "text": OBLIQUE_CRISIS}, key=key)
    assert (item["status"], item["scoring"], item["assessment"]) == ("pending", "unscored", None)
    assert count(heed, "review", "lane = 'queue' AND closed_at IS NULL") == 1
    assert server.request("/healthz")[0] == 200
    assert wait_for(lambda: server.request("/readyz") == (503, {"state": "unavailable"}))
    [(cause,)] = heed.sql("SELECT detail FROM moderation_scorerstatus")
    assert cause in refused.stderr
    assert f"posts go to people unscored. {cause}" in server.output

    # The model comes back, and the running server finds it by itself.
    heed.run("score", "-", input="text\nHello\n", env={"HEED_CACHE_DIR": str(cache)})
    wait_for(lambda: server.item("a", key=key)["status"] == "escalated", "the late score")
    assert wait_for(lambda: server.request("/readyz")[0] == 200)


@pytest.mark.parametrize("command", ["serve", "score"])
def test_ctrl_c_during_the_first_fetch_of_the_model_stops_quietly(heed, command):
    path = heed.folder / "posts.csv"
    path.write_text("text\nHello\n")
    arguments = ["--port", "0"] if command == "serve" else [path]
    # The list of imports shows when the process that fetches the model is under way.
    env = {"HEED_CACHE_DIR": str(heed.folder / "cache"), "PYTHONPROFILEIMPORTTIME": "1"}
    process, log = heed.start(command, *arguments, env=env)
    wait_for(lambda: " torch." in log.read_text(), "the fetch")
    os.killpg(process.pid, signal.SIGINT)  # As a terminal does.
    process.wait()
    wait_for(lambda: not is_running(process.pid), "the fetch to stop")
    said = [line for line in log.read_text().splitlines() if not line.startswith("import time")]
    assert not [line for line in said if "Traceback" in line or "unavailable" in line], said


def is_running(group):
    listed = subprocess.run(["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True)
    states = map(str.split, listed.stdout.splitlines())
    return any(int(pgid) == group and not state.startswith("Z") for pgid, state in states)
