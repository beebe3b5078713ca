"""The options of `heed evaluate` that choose and augment a model."""

import pytest
from django.core.management import CommandError, call_command

from tests.community import HOROSCOPES, ORDINARY


@pytest.fixture
def evaluate(db, tmp_path, capsys):
    def written(name, rows):
        lines = [f'"{t}",{int(t in HOROSCOPES)}' for t in (*HOROSCOPES[rows], *ORDINARY[rows])]
        (tmp_path / name).write_text("\n".join(["text,label", *lines]))
        return str(tmp_path / name)

    files = ["--train", written("a.csv", slice(10)), "--test", written("b.csv", slice(10, 20))]

    def run(*options):
        call_command("evaluate", *files, "--predictions", str(tmp_path / "out.jsonl"), *options)
        said = dict(line.split(": ") for line in capsys.readouterr().out.splitlines())
        return said | {"scores": (tmp_path / "out.jsonl").read_text()}

    return run


def test_a_network_is_trained_when_asked_for_however_few_the_rows(evaluate):
    said = evaluate("--model", "lstm")
    assert said["Model"] == "lstm"
    assert float(said["AUC"].split()[0]) > 0.8


def test_augmentation_changes_the_scores_and_the_seed_repeats_them(evaluate):
    plain = evaluate("--model", "lr", "--no-augment")
    first, again = (evaluate("--model", "lr", "--augment", "0.2", "2") for _ in range(2))
    assert first["scores"] == again["scores"] != plain["scores"]
    assert first["Tested on"] == plain["Tested on"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--augment", "0.9", "2"], "α must be between 0 and 0.5"),
        (["--augment", "lots", "2"], "such as 0.1 4"),
        (["--seconds", "-1"], "--seconds must be 0 or more"),
        (["--model", "lstm", "--glove", "nowhere.txt"], "nowhere.txt cannot be read"),
    ],
)
def test_a_bad_option_is_named(evaluate, options, cause):
    with pytest.raises(CommandError, match=cause):
        evaluate(*options)
