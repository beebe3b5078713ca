"""The two sources of synonyms. Neither offers a negation, or anything for a stop word."""

from collections.abc import Sequence
from functools import cache

from mlcore.augment.operations import Synonyms, is_negation
from mlcore.classifiers.words import content_words, stop_words
from mlcore.wordnet import lookup


def synonyms_from(source: str, texts: Sequence[str], seed: int) -> Synonyms:
    """`texts` are training rows. What word2vec learns of them is never stored."""
    find = lookup.synonyms if source == "wordnet" else _word2vec(texts, seed)

    @cache
    def offer(word: str) -> list[str]:
        return [] if word in stop_words() else [s for s in find(word) if not is_negation(s)]

    return offer


def _word2vec(texts: Sequence[str], seed: int) -> Synonyms:
    """The paper's settings, and like the paper it offers only the most similar word."""
    from gensim.models import Word2Vec

    posts = list(map(content_words, texts))
    # A second worker would make the result depend on the threads' timing.
    model = Word2Vec(vector_size=100, window=5, sg=0, workers=1, seed=seed % 2**32)
    model.build_vocab(posts)
    if len(model.wv) < 2:
        return lambda word: []
    model.train(posts, total_examples=len(posts), epochs=model.epochs)
    return lambda word: [model.wv.most_similar(word, topn=1)[0][0]] if word in model.wv else []
