"""A model's figures and names, as the Models pages put them."""

from math import ceil, floor

from django import template

from mlcore.evaluation.metrics import Interval
from mlcore.learning.plan import CHOICES

register = template.Library()

_NAMES = CHOICES | {"ensemble": "Starter, adjusted", "people": "People", "": "Not learned yet"}


@register.filter
def model_name(kind: str) -> str:
    return _NAMES.get(kind, kind)


@register.filter
def share(value: float, places: int = 0) -> str:
    """Rounding never makes a model look faultless."""
    return f"{value if value == 1 else min(value, 1 - 10 ** -(places + 2)):.{places}%}"


@register.filter
def bounds(interval: Interval) -> str:
    """Rounded outwards."""
    return f"{floor(round(100 * interval.low, 6))}% to {ceil(round(100 * interval.high, 6))}%"


@register.filter
def duration(seconds: int) -> str:
    return f"{seconds // 60} min {seconds % 60} s" if seconds >= 60 else f"{seconds} s"
