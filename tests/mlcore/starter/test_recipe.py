"""Building other starters: the paper's form, and a user's own source."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from mlcore.encoder.architecture import Example
from mlcore.rows import BadFile
from mlcore.starter.model import SHIPPED, Starter
from mlcore.starter.recipe.build import build
from mlcore.starter.recipe.concern_data import CRISIS_LABELS, INVENTED, read_invented
from mlcore.starter.recipe.corpus import independent_pool, invented_pool
from mlcore.starter.recipe.own_source import read_source
from mlcore.starter.recipe.pool import Pool
from mlcore.starter.recipe.presets import PRESETS
from mlcore.starter.recipe.sources import COMMUNITY, DISTRESS, none_of
from mlcore.text.folding import fold
from tests.tiny_model import save_tiny_bert

TESTS = Path(__file__).parents[3] / "benchmarks" / "invented"


def words(text):
    return "".join(filter(str.isalnum, fold(text).text))


def test_the_invented_examples_are_many_and_none_is_in_a_test_set():
    rows = [row for path in INVENTED.rglob("*.jsonl") for row in read_invented(path)]
    crises = {text for text, labels in rows if CRISIS_LABELS.intersection(labels)}
    assert len(crises) > 1500 and len({text for text, labels in rows if not labels}) > 1500
    tested = {words(text) for path in TESTS.glob("*.jsonl") for text, _ in read_invented(path)}
    assert not (tested - {""}) & {words(text) for text, _ in rows}


def test_the_shipped_weights_are_small_and_hold_no_pickle():
    files = [path for path in SHIPPED.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".safetensors"}
    assert sum(path.stat().st_size for path in files) < 25_000_000


def test_the_papers_preset_trains_an_encoder_a_source_and_heed_serves_it(tmp_path, heed):
    def labelled(example):
        crisis = example.targets["concern:crisis"]
        community = {"community:suicide" if crisis else "community:control": 1.0}
        return example.text, Example(
            example.text, none_of(COMMUNITY) | community | {"distress:level": crisis}
        )

    paper = PRESETS["paper"]
    base = save_tiny_bert(tmp_path / "base")
    preset = replace(
        paper,
        architecture=replace(paper.architecture, base=base, sources=(COMMUNITY, DISTRESS)),
        settings=replace(paper.settings, max_epochs=1),
    )
    pools = [
        Pool.split("own", map(labelled, invented_pool().training[:400]), 300, 50),
        independent_pool().scaled(0.02),
    ]
    build(preset, pools, tmp_path / "paper", print)
    assert {path.name for path in (tmp_path / "paper").glob("*/")} == {"community", "distress"}
    assert Starter.load(tmp_path / "paper").ensemble.names == (*COMMUNITY.outputs, "distress:level")

    heed.run("models", "add", str(tmp_path / "paper"))
    heed.run("models", "activate", "v2")
    scored = heed.run("score", "-", input="text\nI do not want to be alive any more\n")
    assert json.loads(scored.stdout).items() >= {"model": "v2", "urgent": True}.items()


def test_a_user_adds_a_source_from_a_spreadsheet(tmp_path):
    places = ["at school", "on the bus", "at lunch", "after practice", "in town", "last night"]
    people = ["my cousin", "a friend", "my brother", "some older kids", "everyone", "our team"]
    acts = {"lost money betting": "yes", "gambled on the match": "yes", "played chess": "no"}
    rows = [
        f"{who} {act} {where};{label}"
        for who in people
        for where in places
        for act, label in acts.items()
    ]
    path = tmp_path / "gambling.csv"
    path.write_text("\r\n".join(["Text;Label", *rows]), encoding="utf-8-sig")
    command = ["add", "--source", "gambling", "multi-label", path, "--out", tmp_path / "own"]
    subprocess.run([sys.executable, "-m", "mlcore.starter", *command], check=True)

    starter = Starter.load(tmp_path / "own")
    assert starter.ensemble.names[-1] == "gambling:gambling"
    betting, chess, crisis = starter.read(
        ["I keep betting my savings", "I joined the chess club", "I do not want to be alive"]
    )
    assert betting.signals[-1] > 0.5 > chess.signals[-1]
    assert crisis.disturbing > starter.thresholds["urgent"] > chess.disturbing


def labelled_file(tmp_path, labels):
    path = tmp_path / "own.jsonl"
    rows = [{"text": f"Post {n}", "label": labels[n % len(labels)]} for n in range(60)]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize(
    ("formulation", "labels", "targets"),
    [
        ("multi-label", [["Exams", "sleep"], ""], {"own:exams": 1, "own:sleep": 1}),
        ("classification", ["Exams", "sleep", "exams "], {"own:exams": 1, "own:sleep": 0}),
        ("regression", [7, 3], {"own:own": 1}),
    ],
)
def test_a_source_may_have_any_of_the_three_formulations(tmp_path, formulation, labels, targets):
    _, pool = read_source("own", formulation, labelled_file(tmp_path, labels))
    assert Example("Post 0", targets) in pool.training + pool.held_out


@pytest.mark.parametrize(
    ("name", "formulation", "labels", "message"),
    [
        ("own", "regression", [1, "2,5"], "line 2: the label is not a number"),
        ("own", "multi-label", ["yes", "no", ""], "line 3: the label is blank"),
        ("own", "classification", [""], 'no column "label"'),
        ("emotion", "regression", [1, 2], "cannot name a source"),
    ],
)
def test_a_bad_source_is_refused_with_its_cause(tmp_path, name, formulation, labels, message):
    with pytest.raises(BadFile, match=message):
        read_source(name, formulation, labelled_file(tmp_path, labels))
