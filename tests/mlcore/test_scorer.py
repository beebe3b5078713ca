import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from mlcore.assessment import DISTURBING, ModelUnavailable
from mlcore.learning.lesson import Lesson
from mlcore.scorer import POINT_FROM, Scorer
from mlcore.starter.model import SHIPPED, fingerprint
from mlcore.version import Footing, Provenance, Version
from mlcore.version_folder import keep_starter, starter_folder, version_folder, write_version
from tests.community import (
    CRISES,
    HOROSCOPES,
    LONELY,
    ORDINARY,
    altered_starter,
    head_for,
    labelled,
    starter,
)


@pytest.fixture(scope="module")
def taught():
    provenance = Provenance("", 0.0, provisional=True)
    verdicts = Lesson(DISTURBING, *labelled(LONELY[:30], ORDINARY[:40]))
    return Version(
        Footing(fingerprint(), fingerprint()),
        {"horoscopes": head_for("horoscopes", *labelled(HOROSCOPES[:20], ORDINARY[:40]))},
        verdicts.fit_ensemble(starter().ensemble, provenance)[0],
    )


@pytest.fixture
def save(tmp_path):
    def save(version, name="v1"):
        keep_starter(tmp_path, SHIPPED)
        write_version(version_folder(tmp_path, name), version, {})
        return version_folder(tmp_path, name)

    return save


def test_a_version_with_nothing_learned_serves_the_starter(save, taught):
    scorer = Scorer.load(save(Version(taught.footing)))
    [assessment], [reading] = scorer.assess(CRISES[:1]), starter().read(CRISES[:1])
    assert (assessment.model, assessment.reasons) == ("v1", reading.reasons)
    assert (assessment.disturbing, assessment.passages) == (reading.disturbing, reading.passages)
    assert scorer.assess([]) == []


def test_a_learned_reason_points_at_its_sentence(save, taught):
    mixed = f"🙂 We won at netball on Saturday! {HOROSCOPES[50]} Anyway, time for dinner."
    texts = [ORDINARY[50], mixed, HOROSCOPES[51], "", " "]
    assessments = Scorer.load(save(taught)).assess(texts)
    marked = [
        [text[p.start : p.end] for p in assessment.passages if p.reason == "horoscopes"]
        for text, assessment in zip(texts, assessments, strict=True)
    ]
    assert marked == [[], [HOROSCOPES[50]], [HOROSCOPES[51]], [], []]
    assert all(type(p) is float for each in assessments for p in each.reasons.values())


def test_a_post_that_only_the_refit_raises_says_why(save, taught):
    for assessment in Scorer.load(save(taught)).assess(LONELY[30:]):
        assert assessment.disturbing >= assessment.reading.disturbing
        assert assessment.raised_by


def test_a_post_that_only_the_refit_raises_has_its_passage(save, taught, tmp_path):
    deaf = altered_starter(tmp_path / "deaf", -50)
    keep_starter(tmp_path, deaf)
    refit = replace(taught.refit, ensemble=starter().ensemble)
    version = Version(Footing(fingerprint(deaf), fingerprint(deaf)), refit=refit)
    crisis = "I keep thinking about suicide."
    texts = [crisis, f"We won at netball on Saturday! {crisis} Anyway, time for dinner."]
    for text, each in zip(texts, Scorer.load(save(version)).assess(texts), strict=True):
        assert each.reading.disturbing < 0.01 < POINT_FROM < each.disturbing
        assert [text[p.start : p.end] for p in each.passages if p.reason == DISTURBING] == [crisis]


def test_an_added_starter_cannot_go_below_the_shipped_one(save, taught, tmp_path):
    deaf = altered_starter(tmp_path / "deaf", -50)
    keep_starter(tmp_path, deaf)
    alone = Scorer.load(save(Version(Footing(fingerprint(deaf), fingerprint(deaf))), "v1"))
    floored = Scorer.load(save(Version(Footing(fingerprint(deaf), fingerprint())), "v2"))
    assert max(each.reasons["suicidal-ideation"] for each in alone.assess(CRISES)) < 0.01
    for ours, shipped in zip(floored.assess(CRISES), starter().read(CRISES), strict=True):
        assert ours.disturbing >= shipped.disturbing
        assert ours.reasons["suicidal-ideation"] >= shipped.reasons["suicidal-ideation"]
        assert DISTURBING in {passage.reason for passage in ours.passages}


def test_versions_share_one_copy_of_the_starter_and_survive_a_move(save, taught, tmp_path):
    before = Scorer.load(save(taught)).assess(HOROSCOPES[50:52])
    save(taught, "v2")
    assert [each.name for each in (tmp_path / "starters").iterdir()] == [fingerprint()]
    moved = shutil.copytree(tmp_path, tmp_path.with_name(f"{tmp_path.name}-moved"))
    after = Scorer.load(version_folder(moved, "v1")).assess(HOROSCOPES[50:52])
    assert [each.reasons for each in after] == [each.reasons for each in before]


def test_a_version_is_never_overwritten_nor_left_half_written(save, taught, tmp_path):
    save(taught)
    with pytest.raises(FileExistsError):
        save(replace(taught, heads={}))
    with pytest.raises(TypeError):
        write_version(version_folder(tmp_path, "v2"), taught, {"not JSON": object()})
    assert [each.name for each in (tmp_path / "versions").iterdir()] == ["v1"]


def flip_a_bit(folder):
    [head] = folder.glob("*.safetensors")
    content = bytearray(head.read_bytes())
    content[-1] ^= 1
    head.write_bytes(content)


def from_the_future(folder):
    manifest = json.loads((folder / "version.json").read_text())
    (folder / "version.json").write_text(json.dumps(manifest | {"format": 99}))


def lose_the_starter(folder):
    shutil.rmtree(starter_folder(folder.parent.parent, fingerprint()))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (flip_a_bit, "checksum"),
        (from_the_future, "Upgrade Heed"),
        (shutil.rmtree, "missing or damaged"),
        (lose_the_starter, "heed models add"),
    ],
)
def test_a_damaged_version_says_what_is_wrong(save, taught, damage, cause):
    folder = save(taught)
    damage(folder)
    with pytest.raises(ModelUnavailable, match=cause):
        Scorer.load(folder)


def test_serving_quick_heads_imports_no_training_library(save, taught):
    script = (
        "import pathlib, sys; from mlcore.scorer import Scorer;"
        "Scorer.load(pathlib.Path(sys.argv[1])).assess(['Hello there. Leo season is here.']);"
        "print(*{'torch', 'sklearn', 'nltk', 'scipy.optimize'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, save(taught)]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "\n"
