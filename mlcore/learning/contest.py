"""Trains each reason's candidates, cheapest first, as far as its labels and the time allow."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mlcore.augment.recipe import Recipe
from mlcore.augment.search import search
from mlcore.classifiers.bert import FineTuned, Task
from mlcore.classifiers.blend import RULES, Blend
from mlcore.classifiers.learners import LEARNERS
from mlcore.classifiers.protocol import Classifier, Setup
from mlcore.evaluation.metrics import Doubles, Rows
from mlcore.evaluation.splits import choose_validation
from mlcore.learning.choice import Entrant, blend_of, cheapest_unbeaten, line_up
from mlcore.learning.labels import Labels
from mlcore.learning.lesson import NETWORKS, Lesson
from mlcore.learning.plan import CHOICES, Plan
from mlcore.version import Head, Provenance

FEWEST_PINNED = 20
"""`learn` posts of each kind, below which a network's fifth for validation shows nothing."""
FEWEST_AUTO = 150
"""`learn` posts of each kind from which a network is tried unasked."""
NEAR_PERFECT = 0.997
"""An AUC that leaves a network no room to show that it is better."""

HELPFUL: dict[str, Recipe] = {}
"""By kind, the augmentation of `auto`. See the measurements in docs/classifiers.md."""

_PAPERS_THREE = ("lr", "lstm", "bert")
_MEMBERS = {"auto": tuple(LEARNERS), "blend": tuple(LEARNERS)}
_MEMBERS |= {"vote": _PAPERS_THREE, "any": _PAPERS_THREE}
_LEAST_SECONDS = {"lr": 0, "lstm": 20, "bert": 90}
_SEARCH_SHARE = 0.4
_LSTM_SHARE = 0.25


@dataclass
class Contest:
    """One reason's candidates."""

    lesson: Lesson
    choice: str
    recipes: dict[str, Recipe]
    """By kind."""
    base: Setup
    held_out: dict[str, Doubles] = field(default_factory=dict)
    networks: dict[str, Classifier] = field(default_factory=dict)
    passed_over: dict[str, str] = field(default_factory=dict)
    """Why a kind was not tried."""
    remark: str = ""
    """Why its pin was not followed."""

    @property
    def wanted(self) -> Sequence[str]:
        return _MEMBERS.get(self.choice, (self.choice,))

    def setup(self, kind: str) -> Setup:
        return replace(self.base, recipe=self.recipes.get(kind, Recipe()))

    def cross_validated(self, kind: str) -> Doubles:
        if kind not in self.held_out:
            self.held_out[kind] = self.lesson.cross_validate(kind, self.setup(kind))
        return self.held_out[kind]

    def enter(self, kind: str, network: Classifier) -> None:
        self.networks[kind], self.held_out[kind] = network, self.lesson.validate(network)

    def tries(self, kind: str) -> bool:
        if kind not in self.wanted:
            return False
        if self.choice == "auto" and (why := self._why_not(kind)):
            self.passed_over[kind] = why
        return kind not in self.passed_over

    def winner(self) -> Entrant:
        if self.choice == "auto":
            return cheapest_unbeaten(self.lesson, line_up(self.lesson, self.held_out))
        if self.choice in RULES:
            return blend_of(self.lesson, self.choice, {k: self.held_out[k] for k in self.wanted})
        return Entrant(self.choice, self.held_out[self.choice])

    def withdraw_encoder(self, why: str) -> None:
        del self.held_out["bert"]
        self.cross_validated("quick")
        self.choice, self.remark, self.passed_over["bert"] = "auto", why, why

    def head(self, entrant: Entrant, provenance: Provenance) -> Head:
        members = tuple(
            self.networks.get(kind) or self.lesson.fit(kind, self.lesson.labels, self.setup(kind))
            for kind in entrant.members
        )
        classifier = Blend(entrant.kind, entrant.parts, members) if entrant.parts else members[0]
        return Head(entrant.kind, classifier, self.lesson.calibrate(entrant.held_out), provenance)

    def _why_not(self, kind: str) -> str:
        if kind == "quick":
            return ""
        if kind in NETWORKS:
            if not _has(self.lesson, FEWEST_AUTO):
                return f"Tried from {FEWEST_AUTO} posts of this kind and as many others."
            if max(map(self.lesson.auc, self.held_out.values())) >= NEAR_PERFECT:
                return "A cheaper model leaves next to nothing to gain."
        return "There was no time left." if self.base.seconds_left < _LEAST_SECONDS[kind] else ""


def validation_groups(labels: Sequence[Labels], seed: int) -> Rows:
    """The same for all reasons, since an encoder that they share must have seen none of them."""
    kinds = [each.groups[each.firm & (each.positive == p)] for each in labels for p in (1, 0)]
    return choose_validation(kinds, seed=seed)


def could_want_encoder(lesson: Lesson, plan: Plan) -> bool:
    choice = "quick" if plan.quick_only else plan.choice(lesson.slug)
    enough = _has(lesson, FEWEST_AUTO if choice == "auto" else FEWEST_PINNED)
    return enough and "bert" in _MEMBERS.get(choice, (choice,))


def hold_contests(
    lessons: Sequence[Lesson],
    plan: Plan,
    *,
    progress: Callable[[str], None] = lambda slug: None,
    detail: Callable[[str], None] = lambda message: None,
    fewest_pinned: int = FEWEST_PINNED,
) -> dict[str, Contest]:
    """All reasons get their cheap models before any gets a dear one."""
    if not lessons:
        return {}
    deadline = time.monotonic() + plan.seconds
    base = Setup(lessons[0].seed, Recipe(), plan.bert_model, plan.glove, deadline, detail)
    contests = {lesson.slug: _open(lesson, plan, base, fewest_pinned) for lesson in lessons}

    def in_turn(kinds: Sequence[str], share: float) -> Iterator[tuple[Contest, Setup]]:
        """The contests that try one of the kinds, each with its part of this share of the time."""
        waiting = [contest for contest in contests.values() if any(map(contest.tries, kinds))]
        stage = base.with_share(share)
        for done, contest in enumerate(waiting):
            progress(contest.lesson.slug)
            yield contest, stage.with_share(1 / (len(waiting) - done))

    for contest, _ in in_turn(["quick"], 1):
        contest.cross_validated("quick")
    if plan.augmentation == "search":
        for contest, setup in in_turn(_PAPERS_THREE, _SEARCH_SHARE):
            detail("Searching for the best augmentation")
            found = _search(contest, plan.recipe.synonyms, setup)
            contest.recipes = dict.fromkeys(_PAPERS_THREE, found)
    for contest, _ in in_turn(["lr"], 1):
        if contest.tries("lr"):
            contest.cross_validated("lr")
    for contest, setup in in_turn(["lstm"], _LSTM_SHARE):
        detail("Training an LSTM")
        setup = replace(setup, recipe=contest.setup("lstm").recipe)
        contest.enter("lstm", contest.lesson.fit("lstm", contest.lesson.for_networks, setup))
    _share_an_encoder({slug: c for slug, c in contests.items() if c.tries("bert")}, base)
    return contests


def _open(lesson: Lesson, plan: Plan, base: Setup, fewest_pinned: int) -> Contest:
    recipes = {"auto": HELPFUL, "fixed": dict.fromkeys(_PAPERS_THREE, plan.recipe)}
    choice = "quick" if plan.quick_only else plan.choice(lesson.slug)
    contest = Contest(lesson, choice, recipes.get(plan.augmentation, {}), base)
    needs_network = choice != "auto" and not set(NETWORKS).isdisjoint(contest.wanted)
    if needs_network and not _has(lesson, fewest_pinned):
        contest.choice = "quick"
        contest.remark = (
            f"“{CHOICES[choice]}” needs {fewest_pinned} posts of this kind and as many others to "
            "learn from, so a quick head stands in."
        )
    return contest


def _has(lesson: Lesson, fewest: int) -> bool:
    enough = min(lesson.labels.positives, lesson.labels.negatives) >= fewest
    return enough and lesson.can_validate


def _search(contest: Contest, synonyms: str, setup: Setup) -> Recipe:
    """On a split of its own, so that the validation rows still judge the models fairly.

    Fine-tuning forty times would take hours, so `bert` takes what suits `lr`.
    """
    labels = contest.lesson.for_networks
    groups = validation_groups([labels], setup.seed)
    inner = replace(contest.lesson, labels=labels, validation_groups=groups)
    if not inner.can_validate:
        return Recipe()
    kind = "lstm" if contest.choice == "lstm" else "lr"

    def measure(recipe: Recipe) -> float:
        model = inner.fit(kind, inner.for_networks, replace(setup, recipe=recipe))
        return inner.auc(inner.validate(model))

    return search(measure, synonyms, lambda: setup.seconds_left < 0)


def _share_an_encoder(contests: Mapping[str, Contest], setup: Setup) -> None:
    tasks = {}
    for slug, contest in contests.items():
        labels, recipe = contest.lesson.for_networks, contest.setup("bert").recipe
        texts = [contest.lesson.posts.texts[row] for row in labels.rows]
        tasks[slug] = Task(texts, labels.positive, labels.balanced_weights(), recipe)
    if tasks:
        for slug, network in FineTuned.fit_together(tasks, setup).items():
            setup.detail("Measuring the fine-tuned encoder")
            contests[slug].enter("bert", network)
