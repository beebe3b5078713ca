"""The paper's search: each operation's alpha, then its n, and then the best of all together."""

from collections.abc import Callable
from functools import cache

from mlcore.augment.recipe import OPERATIONS, Recipe, Step

ALPHAS = (0.1, 0.2, 0.3, 0.4, 0.5)
NS = (4, 8, 12, 16, 20)
N_FOR_ALPHA = 3


def search(
    measure: Callable[[Recipe], float],
    synonyms: str,
    out_of_time: Callable[[], bool] = lambda: False,
) -> Recipe:
    """The recipe with the highest `measure`, which may be the empty one. Ties go to the lightest.

    When time runs out, it is the best so far.
    """
    tried = [Recipe((), synonyms)]

    @cache
    def score(*steps: Step) -> float:
        if steps and out_of_time():
            return float("-inf")
        tried.append(Recipe(steps, synonyms))
        return measure(tried[-1])

    plain = score()
    # Every alpha comes before any n, so that a short budget still tries each operation.
    rough = [max((Step(o, a, N_FOR_ALPHA) for a in ALPHAS), key=score) for o in OPERATIONS]
    best = [max((s, *(Step(s.operation, s.alpha, n) for n in NS)), key=score) for s in rough]
    score(*(step for step in best if score(step) > plain))
    return max(tried, key=lambda recipe: (score(*recipe.steps), -recipe.copies))
