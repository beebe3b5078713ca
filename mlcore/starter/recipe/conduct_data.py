"""Public examples of rudeness, hate and spam, and of their absence."""

from collections.abc import Callable
from pathlib import Path

from scipy.special import logit

from mlcore.encoder.architecture import Example
from mlcore.starter.recipe.open_data import Row, has_risk_words, read_open, word_count
from mlcore.starter.recipe.pool import Keyed
from mlcore.starter.recipe.sources import CONCERN, CONDUCT, KIND, TOXICITY, none_of
from mlcore.starter.recipe.toxic_bert import toxic_bert_scores
from mlcore.text.sentences import split_sentences

# The label of a long comment may rest on any part of it, and long rows cost the most to learn.
MAX_WORDS = 70
ASIDE_COMMENTS = 2800
OFFENSIVE, HATE, SPAM = "conduct:offensive", "conduct:hate", "conduct:spam"

Targets = dict[str, float]


def _civil(row: Row, toxic: float) -> Targets:
    raters = row["n_raters"]
    rude = 1 - row["not_toxic_votes"] / raters
    hate = min(1.0, 1.5 * row["type_votes"].get("Identity based Attack", 0) / raters)
    return {OFFENSIVE: 0.7 * rude + 0.3 * max(toxic, rude / 2), HATE: hate}


def _edos(row: Row, toxic: float) -> Targets:
    # "Not sexist" includes plain abuse, so there the teacher decides.
    return {OFFENSIVE: 0.9, HATE: 0.9} if row["label"] == "sexist" else {OFFENSIVE: toxic}


def _davidson(row: Row, toxic: float) -> Targets:
    votes = row["votes"]
    total = sum(votes.values())
    rude = 1 - votes["neither"] / total
    return {OFFENSIVE: 0.6 * rude + 0.3 * toxic, HATE: votes["hate_speech"] / total}


def _jigsaw(row: Row, toxic: float) -> Targets:
    labels = {f"toxicity:{label}": float(row[label]) for label in TOXICITY.labels}
    return labels | {OFFENSIVE: (row["toxic"] + toxic) / 2, HATE: row["identity_hate"]}


def _wiki(row: Row, toxic: float) -> Targets:
    return {OFFENSIVE: (row["toxic"] + toxic) / 2}


def _convabuse(row: Row, toxic: float) -> Targets:
    return {OFFENSIVE: (row["abusive"] + toxic) / 2}


def _unlabelled(row: Row, toxic: float) -> Targets:
    return {OFFENSIVE: toxic}


# Each set, how many of its rows the teacher reads, and what a row teaches.
_SETS: dict[str, tuple[int, Callable[[Row, float], Targets]]] = {
    "civil_toxic_spans": (6500, _civil),
    "edos": (9000, _edos),
    "davidson": (4500, _davidson),
    "jigsaw_toxic_sample": (4500, _jigsaw),
    "wiki_context_toxicity": (3500, _wiki),
    "convabuse": (2500, _convabuse),
    "goemotions": (14000, _unlabelled),
}


def rudeness_examples(data: Path, name: str) -> list[Example]:
    limit, targets = _SETS[name]
    rows = [row for row in read_open(data, name) if word_count(row["text"]) <= MAX_WORDS]
    if name == "davidson":
        # Its raters often marked African American English as offensive, so that class is thinned
        # and rows with the reclaimed word are left out of it.
        rows = [
            row
            for index, row in enumerate(rows)
            if row["label"] != "offensive" or (index % 6 == 0 and "nigg" not in row["text"].lower())
        ]
    return _taught(rows[:limit], targets)


def aside_examples(data: Path) -> Keyed:
    """Single sentences of rude comments on the news, labelled by the teacher alone.

    That set has no civil comments, so without these any talk of politics would look offensive.
    """
    rows = [
        {"text": row["text"][start:end], "comment": row["text"]}
        for row in read_open(data, "civil_toxic_spans")[-ASIDE_COMMENTS:]
        for start, end in split_sentences(row["text"])[:3]
    ]
    examples = _taught(rows, lambda row, toxic: {OFFENSIVE: 0.05 + 0.9 * toxic})
    return ((row["comment"], example) for row, example in zip(rows, examples, strict=True))


def _taught(rows: list[Row], targets: Callable[[Row, float], Targets]) -> list[Example]:
    scores = toxic_bert_scores([row["text"] for row in rows])
    # Probabilities crowd near 0, where the teacher's log-odds still tell rows apart.
    levels = logit(scores[:, 0].clip(1e-4, 1 - 1e-4)) / 3 + 1
    return [
        Example(
            row["text"],
            harmless_targets(row["text"])
            | dict(zip(TOXICITY.outputs, teacher, strict=True))
            | {"rudeness:level": level}
            | targets(row, teacher[0]),
        )
        for row, teacher, level in zip(rows, scores.tolist(), levels.tolist(), strict=True)
    ]


def spam_examples(data: Path) -> list[Example]:
    """All the spam, and as much of the rest. Friends do ask to meet, so contact stays unknown."""
    rows = read_open(data, "sms_spam")
    spam = [row for row in rows if row["spam"]]
    rest = [row for row in rows if not row["spam"]][: 2 * len(spam)]
    return [
        Example(row["text"], _no_crisis(row["text"]) | {SPAM: row["spam"]}) for row in spam + rest
    ]


def harmless_targets(text: str) -> Targets:
    """What can be assumed of a public row that was labelled for something else."""
    targets = _no_crisis(text) | none_of(CONDUCT)
    del targets[OFFENSIVE], targets[HATE]
    if has_risk_words(text):
        del targets["conduct:encourages-harm"]
    return targets


def _no_crisis(text: str) -> Targets:
    return {} if has_risk_words(text) else none_of(CONCERN, KIND)
