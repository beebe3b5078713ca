from collections import Counter

import pytest

from mlcore.augment.copies import MOST_COPIES, make_copies
from mlcore.augment.recipe import OPERATIONS, SYNONYMS, Recipe, Step
from mlcore.augment.search import search
from mlcore.wordnet.lookup import TABLE, lemma, synonyms
from tests.community import HOROSCOPES, ORDINARY

POST = "Sad children quit school early, happy teachers start lessons late"
WORDS = POST.split()
NEGATIONS = ["not", "NEVER", "don't", "don’t", "cant", "No,", "nobody", "fine,not", "(without)"]


def copies(operation, alpha=0.2, n=20, text=POST):
    return [c.split() for c in make_copies([text], Recipe((Step(operation, alpha, n),)), 0).texts]


def test_replacement_puts_synonyms_in_place_of_that_share_of_the_words():
    for copy in copies("replace"):
        changed = [(a, b) for a, b in zip(WORDS, copy, strict=True) if a != b]
        assert len(changed) == 2
        assert all(new.strip(",") in synonyms(old.strip(",").lower()) for old, new in changed)
        assert copy[4].endswith(",")


def test_insertion_adds_synonyms_and_keeps_every_word():
    offered = {synonym for word in WORDS for synonym in synonyms(word.strip(",").lower())}
    for copy in copies("insert", 0.3):
        assert len(copy) == 13
        assert set(Counter(copy) - Counter(WORDS)) <= offered


def test_a_swap_only_reorders_and_a_deletion_only_removes():
    assert all(sorted(copy) == sorted(WORDS) for copy in copies("swap"))
    assert sum(copy != WORDS for copy in copies("swap")) > 15
    for copy in copies("delete", 0.3):
        assert len(copy) == 7
        assert copy == [word for word in WORDS if word in copy]


@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize("negation", NEGATIONS)
def test_no_operation_drops_or_repeats_a_negation(operation, negation):
    for copy in copies(operation, 0.5, text=f"I {negation} want to die"):
        assert copy.count(negation) == 1
        assert operation not in ("swap", "replace") or copy[1] == negation


def test_no_negation_comes_in_as_a_synonym():
    assert "nothing" in synonyms("zero")
    assert all("nothing" not in copy for copy in copies("replace", text="zero"))


@pytest.mark.parametrize("source", SYNONYMS)
def test_the_seed_decides_the_copies(source):
    texts, recipe = [*HOROSCOPES[:30], *ORDINARY[:30]], Recipe.of_all(0.2, 2, source)
    first, again, other = (make_copies(texts, recipe, seed) for seed in (1, 1, 2))
    assert first.texts == again.texts != other.texts
    assert first.rows.tolist() == [row for row in range(60) for _ in range(8)]


def test_word2vec_offers_only_the_communitys_own_words():
    texts = HOROSCOPES[:100]
    made = make_copies(texts, Recipe((Step("replace", 0.3, 1),), "word2vec"), 0).texts
    assert sum(copy != text for copy, text in zip(made, texts, strict=True)) > 80
    own = " ".join(texts).lower()
    assert all(word.strip(".,?!") in own for word in " ".join(made).lower().split())


@pytest.mark.parametrize("source", SYNONYMS)
def test_any_text_can_be_copied_and_a_copy_keeps_a_word(source):
    texts = ["", " ", "not", "a", "🙂", "\0", "\ud83d", "...", "مرحبا"]
    made = make_copies(texts, Recipe.of_all(0.5, 1, source), 0)
    assert [bool(copy) for copy in made.texts] == [bool(texts[r].strip()) for r in made.rows]


def test_a_large_community_gets_a_sample_of_its_copies():
    assert len(make_copies(["hi"] * 1000, Recipe.of_all(0.1, 20), 0).texts) == MOST_COPIES


@pytest.mark.parametrize("step", [("shuffle", 0.1, 1), ("swap", 0.9, 1), ("swap", 0.1, -1)])
def test_a_step_out_of_range_is_refused(step):
    with pytest.raises(ValueError, match="must be"):
        Step(*step)


def test_the_search_combines_the_operations_that_help_at_their_best_settings():
    best = {"swap": (0.2, 8), "delete": (0.1, 4)}

    def measure(recipe):
        return sum(
            1 - abs(s.alpha - best[s.operation][0]) - abs(s.n - best[s.operation][1]) / 50
            if s.operation in best
            else -1
            for s in recipe.steps
        )

    assert search(measure, "wordnet").steps == (Step("swap", 0.2, 8), Step("delete", 0.1, 4))


def test_the_search_augments_nothing_where_nothing_helps_or_time_is_up():
    assert search(lambda recipe: 0.9, "wordnet").steps == ()
    assert search(lambda recipe: recipe.copies, "wordnet", out_of_time=lambda: True).steps == ()


def test_the_table_gives_lemmas_and_comes_with_its_licence():
    words = ["dying", "cried", "hopes", "hoping", "hopping", "women", "boss", "news", "zorblatts"]
    assert [*map(lemma, words)] == ["die", "cry", "hope", "hope", "hop", "woman", *words[-3:]]
    assert "WordNet 3.0 Copyright 2006 by Princeton" in TABLE.with_name("LICENSE").read_text()
