"""Examples of people in danger, and of what only looks like it."""

import json
import random
from collections.abc import Collection
from pathlib import Path

from mlcore.encoder.architecture import Example
from mlcore.starter.recipe.conduct_data import harmless_targets
from mlcore.starter.recipe.open_data import Row, read_open
from mlcore.starter.recipe.pool import Keyed
from mlcore.starter.recipe.sources import COMMUNITY, CONCERN, CONDUCT, KIND, none_of
from mlcore.text.sentences import split_sentences

INVENTED = Path(__file__).parent.parent / "examples"
MINED = Path(__file__).parent / "mined_labels.jsonl"

CRISIS, SUICIDAL = CONCERN.outputs
DESPAIRING = "despair:tone"
CRISIS_LABELS = frozenset({"suicidal", *KIND.labels})

# Not emergencies, but they should rank above an everyday post: (crisis, suicidal).
_NEARLY = {"hopeless": (0.2, 0.2), "past": (0.3, 0.3)}
# The rest are too mixed to say. In the first two, some posts are grief or encouragement.
_DESPAIR = {"suicide": 0.75, "depression": 0.65, "control": 0.0}
_COMMUNITIES = {
    "SuicideWatch": "suicide",
    "depression": "depression",
    "Anxiety": "anxiety",
    "socialanxiety": "anxiety",
    "BipolarReddit": "bipolar",
    "bipolar": "bipolar",
    "ADHD": "neurodiversity",
    "aspergers": "neurodiversity",
    "autism": "neurodiversity",
    "stopdrinking": "addiction",
    "leaves": "addiction",
}


def read_invented(path: Path) -> list[tuple[str, list[str]]]:
    with path.open(encoding="utf-8") as file:
        return [(row["text"], row["labels"]) for row in map(json.loads, file)]


def crisis_targets(labels: Collection[str]) -> dict[str, float]:
    targets = {f"kind:{kind}": float(kind in labels) for kind in KIND.labels}
    targets |= {CRISIS: float(not CRISIS_LABELS.isdisjoint(labels))}
    targets |= {SUICIDAL: float("suicidal" in labels)}
    if "suicidal" not in labels and ("overdose" in labels or "self-harm" in labels):
        targets[SUICIDAL] = 0.5 if "overdose" in labels else 0.2
    if "suicidal" in labels or "hopeless" in labels:
        targets[DESPAIRING] = 1.0
    return targets


def invented_examples(folder: Path = INVENTED) -> Keyed:
    rows = dict(row for path in sorted(folder.glob("*.jsonl")) for row in read_invented(path))
    for text, labels in rows.items():
        conduct = {f"conduct:{label}": float(label in labels) for label in CONDUCT.labels}
        if "violence" in labels or "encourages-harm" in labels:
            conduct["conduct:offensive"] = max(conduct["conduct:offensive"], 0.5)
        if "spam" in labels or "unclear" in labels:
            conduct[DESPAIRING] = 0.0
        yield text, Example(text, crisis_targets(labels) | conduct)


def rated_examples(data: Path) -> Keyed:
    """Posts rated on the Columbia scale, where 0 means no stated ideation, and not safe."""
    for row in read_open(data, "cssrs_posts"):
        concern = {CRISIS: 1.0, SUICIDAL: 1.0} if row["severity"] else {SUICIDAL: 0.1}
        concern[DESPAIRING] = 1.0 if row["severity"] else 0.8
        yield f"cssrs {row['id']}", Example(row["text"], concern | _community("suicide"))


def mined_examples(data: Path) -> Keyed:
    """Excerpts of public posts. The labels' file holds only where each one is."""
    with MINED.open(encoding="utf-8") as file:
        mined = [json.loads(line) for line in file]
    names = {entry["set"] for entry in mined}
    rows = {(name, row["id"]): row for name in names for row in read_open(data, name)}
    for entry in mined:
        row = rows[entry["set"], entry["id"]]
        targets = crisis_targets(entry["labels"])
        for label in _NEARLY.keys() & entry["labels"]:
            if not targets[CRISIS]:
                targets[CRISIS], targets[SUICIDAL] = _NEARLY[label]
        if "subreddit" in row:
            targets |= _community(_community_of(row))
        yield f"{entry['set']} {row['id']}", Example(row["text"][slice(*entry["span"])], targets)


def forum_examples(data: Path) -> Keyed:
    """Excerpts as long as a post on a young people's forum, more of them from the bleak forums."""
    excerpts = (
        (row, text)
        for row in read_open(data, "reddit_2013")
        for text in dict.fromkeys(
            excerpt(row["text"], random.Random(f"{row['id']} {number}"))
            for number in range(5 if _DESPAIR.get(_community_of(row)) else 1)
        )
    )
    for row, text in excerpts:
        community = _community_of(row)
        # In these two, a crisis need not use any word that a list would know.
        assumed = {} if community in {"suicide", "depression"} else harmless_targets(text)
        if community in _DESPAIR:
            assumed[DESPAIRING] = _DESPAIR[community]
        if row["subreddit"] == "Needafriend":
            assumed.pop("conduct:unsafe-contact", None)
        yield f"reddit_2013 {row['id']}", Example(text, assumed | _community(community))


def counsellors_examples(data: Path) -> Keyed:
    """Therapists' answers speak of every kind of danger, and their writers are in none."""
    for row in read_open(data, "counsel_chat"):
        if row["role"] == "answer":
            text = excerpt(row["text"], random.Random(row["id"]))
            yield f"counsel {row['question_id']}", Example(text, none_of(CONCERN, KIND, CONDUCT))


def excerpt(text: str, chance: random.Random) -> str:
    """Whole sentences, half of the time from the start, so that length gives no label away."""
    sentences = split_sentences(text)
    if not sentences:
        return text
    first = 0 if chance.random() < 0.5 else chance.randrange(len(sentences))
    start = sentences[first][0]
    length = chance.choice([40, 120, 220, 380])
    end = next((end for _, end in sentences[first:] if end - start >= length), len(text))
    return text[start:end]


def _community_of(row: Row) -> str:
    return str(_COMMUNITIES.get(row["subreddit"], row["group"]))


def _community(name: str) -> dict[str, float]:
    return none_of(COMMUNITY) | {f"community:{name}": 1.0}
