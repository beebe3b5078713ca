"""What to augment with."""

from dataclasses import dataclass

OPERATIONS = {
    "replace": "Synonym replacement",
    "insert": "Synonym insertion",
    "swap": "Random swap",
    "delete": "Random deletion",
}
SYNONYMS = {"wordnet": "WordNet", "word2vec": "word2vec, from your own posts"}
LARGEST_ALPHA = 0.5
LARGEST_N = 20


@dataclass(frozen=True)
class Step:
    operation: str
    alpha: float
    """The share of a post's words that it touches."""
    n: int
    """How many copies of each post it makes."""

    def __post_init__(self) -> None:
        if self.operation not in OPERATIONS:
            raise ValueError(f"The operation must be one of {', '.join(OPERATIONS)}.")
        if not 0 <= self.alpha <= LARGEST_ALPHA:
            raise ValueError(f"α must be between 0 and {LARGEST_ALPHA}.")
        if not 0 <= self.n <= LARGEST_N:
            raise ValueError(f"n must be between 0 and {LARGEST_N}.")


@dataclass(frozen=True)
class Recipe:
    steps: tuple[Step, ...] = ()
    synonyms: str = "wordnet"

    def __post_init__(self) -> None:
        if self.synonyms not in SYNONYMS:
            raise ValueError(f"Synonyms must come from one of {', '.join(SYNONYMS)}.")

    @classmethod
    def of_all(cls, alpha: float, n: int, synonyms: str = "wordnet") -> "Recipe":
        return cls(tuple(Step(operation, alpha, n) for operation in OPERATIONS), synonyms)

    @property
    def copies(self) -> int:
        """Of each post."""
        return sum(step.n for step in self.steps if step.alpha)

    def __str__(self) -> str:
        steps = [f"{OPERATIONS[s.operation]} (α {s.alpha:g}, n {s.n})" for s in self.steps]
        return f"{', '.join(steps)}; {SYNONYMS[self.synonyms]}" if self.copies else "None"
