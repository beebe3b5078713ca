"""`heed train`, `heed models` and `heed evaluate`, as real processes."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest

from tests.community import HOROSCOPES, ORDINARY, OTHER_HOROSCOPES
from tests.processes import kill, wait_for


def write_rows(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def labelled_file(path, positives, negatives):
    rows = [{"text": text, "label": int(text in positives)} for text in (*positives, *negatives)]
    return write_rows(path, [{"id": f"row-{n}"} | row for n, row in enumerate(rows)])


@pytest.fixture
def decisions(heed, tmp_path):
    rows = [{"text": t, "decision": "reject", "reason": "Horoscopes"} for t in HOROSCOPES[:25]]
    rows += [{"text": t, "decision": "accept"} for t in ORDINARY[:30]]
    heed.run("import", write_rows(tmp_path / "past.jsonl", rows))


def score(heed, text):
    return json.loads(heed.run("score", "-", input=json.dumps({"text": text})).stdout)


def test_on_an_empty_folder_train_says_what_it_needs(heed):
    output = heed.run("train").stdout
    assert "Spam (spam): Too few labels. Needs at least 5 more posts of this kind" in output
    assert output.endswith("There are too few decisions to learn from, so v1 keeps serving.\n")


def test_train_list_and_roll_back_without_a_server(heed, decisions):
    output = heed.run("train").stdout
    assert "Horoscopes (horoscopes): Passed provisionally. Cross-validated on" in output
    assert "v2 passed the gate and now serves" in output
    scored = score(heed, HOROSCOPES[40])
    assert scored["model"] == "v2"
    assert "horoscopes" in {passage["reason"] for passage in scored["passages"]}
    listed = [line.split()[:2] for line in heed.run("models", "list").stdout.splitlines()]
    assert (listed[0], listed[1][0]) == (["v2", "active"], "v1")

    assert heed.run("models", "activate", "v1").stdout == "v1 now serves.\n"
    assert score(heed, HOROSCOPES[40])["reasons"]["horoscopes"] is None
    next((heed.data / "models/versions/v2").glob("*.safetensors")).write_bytes(b"")
    for name, cause in (("v2", "damaged"), ("v9", "no model version 'v9'")):
        refused = heed.run("models", "activate", name, check=False)
        assert (refused.returncode, cause in refused.stderr) == (1, True)


def test_a_running_server_trains_when_due_and_scores_waiting_posts_again(heed, decisions):
    key, server = heed.create_key(), heed.serve()
    waiting = server.submit({"external_id": "a", "text": OTHER_HOROSCOPES[1]}, key=key)
    assert waiting["assessment"]["model"] == "v1"
    wait_for(lambda: heed.sql("SELECT 1 FROM moderation_trainingschedule"), "the schedule")
    heed.sql("UPDATE moderation_trainingschedule SET last_due_at = '2000-01-01 00:00:00'")
    wait_for(lambda: server.item("a", key=key)["assessment"]["model"] == "v2", "the new score")
    assert "There is nothing new to learn" in heed.run("train").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="Finds the child process through /proc")
def test_a_killed_training_process_leaves_the_model_serving_and_says_why(heed, decisions):
    command, log = heed.start("train")
    children = Path(f"/proc/{command.pid}/task/{command.pid}/children")
    wait_for(lambda: "Starting" in log.read_text(), "the run to start")
    child = int(children.read_text())
    assert os.getpriority(os.PRIO_PROCESS, child) >= 10
    os.kill(child, signal.SIGKILL)
    assert command.wait() == 1
    assert "was killed" in log.read_text()
    assert score(heed, "Hello")["model"] == "v1"


def test_a_run_that_died_with_its_parent_gives_way_when_its_lease_ends(heed, decisions):
    command, log = heed.start("train")
    wait_for(lambda: "Starting" in log.read_text(), "the run to start")
    kill(command)
    heed.sql("UPDATE moderation_trainingrun SET lease_until = '2000-01-01 00:00:00'")
    assert "v2 passed the gate" in heed.run("train").stdout
    states = heed.sql("SELECT state FROM moderation_trainingrun ORDER BY id")
    assert states == [("failed",), ("promoted",)]


@pytest.mark.parametrize("model", ["auto", "lr"])
def test_evaluate_prints_figures_writes_scores_and_changes_nothing(heed, tmp_path, model):
    train = labelled_file(tmp_path / "train.jsonl", HOROSCOPES[:16], ORDINARY[:32])
    unseen = [*ORDINARY[32:52], ORDINARY[0].upper()]
    test = labelled_file(tmp_path / "test.jsonl", HOROSCOPES[16:26], unseen)
    out = tmp_path / "scores.jsonl"
    options = ["--model", model, "--no-augment", "--seed", 3, "--predictions", out]
    result = heed.run("evaluate", "--train", train, "--test", test, *options)
    figures = dict(line.split(": ") for line in result.stdout.splitlines())
    assert figures["Model"] == {"auto": "quick", "lr": "lr"}[model]
    assert figures["Tested on"] == "30 rows, 10 positive"
    assert "Left out of the figures as copies of training rows: 1" in result.stderr
    assert float(figures["AUC"].split()[0]) > 0.95
    scores = [json.loads(line) for line in out.read_text().splitlines()]
    assert [row["id"] for row in scores] == [f"row-{n}" for n in range(31)]
    assert all(0 < row["score"] < 1 for row in scores)
    assert not (heed.data / "models").exists()
    assert heed.sql("SELECT name FROM sqlite_master") == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,label\nHello,1\nGoodbye,maybe\n", "line 3: The label 'maybe' is not 0 or 1"),
        (
            "text,label\nHello,1\nHELLO!,1\nOne,0\nTwo,0\n",
            "There are 1 labelled 1 and 2 labelled 0",
        ),
        ("text\nHello\n", 'no column named "label"'),
    ],
)
def test_evaluate_names_what_is_wrong_with_a_file(heed, tmp_path, content, cause):
    (path := tmp_path / "rows.csv").write_text(content)
    result = heed.run("evaluate", "--train", path, "--test", path, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Finds the child process through /proc")
def test_a_cancelled_run_ends_its_process_and_the_command_says_so(heed, decisions):
    command, log = heed.start("train")
    wait_for(lambda: "Starting" in log.read_text(), "the run to start")
    child = int(Path(f"/proc/{command.pid}/task/{command.pid}/children").read_text())
    heed.sql("UPDATE moderation_trainingrun SET state = 'cancelled', message = 'Cancelled.'")
    assert (command.wait(), "Cancelled." in log.read_text()) == (1, True)
    status = Path(f"/proc/{child}/status")
    wait_for(lambda: not status.exists() or "zombie" in status.read_text(), "the process to end")
    assert heed.sql("SELECT name FROM moderation_modelversion WHERE name != 'v1'") == []
