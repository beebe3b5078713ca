"""Figures in a moderator's words, and what the frame of every page shows."""

from datetime import datetime

from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from moderation.actions.users import setup_token
from moderation.queries.cases import nobody_responds
from moderation.queries.queue import Counts, counts
from moderation.queries.scorer import ScorerState, scorer_state

register = template.Library()

LIKELIHOODS = [(0.9, "Very likely"), (0.7, "Likely"), (0.3, "Possibly"), (0.0, "Slight signs")]


@register.filter
def likelihood(probability: float) -> str:
    return next(words for least, words in LIKELIHOODS if probability >= least)


@register.filter
def chance(probability: float) -> str:
    """Never 0% or 100%: the model is never certain."""
    return f"{min(max(probability, 0.01), 0.99):.0%}"


@register.filter
def percent(threshold: float) -> str:
    return f"{threshold * 100:.4g}"


@register.filter
def is_web_address(link: str) -> bool:
    return link.lower().startswith(("http://", "https://"))


@register.filter
def is_past(moment: datetime) -> bool:
    return moment < timezone.now()


@register.simple_tag(takes_context=True)
def nav_link(context: RequestContext, name: str) -> str:
    """The attributes of a link to a section, which is current on every page under it."""
    url, path = reverse(name), context["request"].path
    is_current = path == url or (url != "/" and path.startswith(url))
    return format_html('href="{}" aria-current="page"' if is_current else 'href="{}"', url)


@register.simple_tag(takes_context=True)
def work_counts(context: RequestContext) -> Counts:
    return counts(context["user"])


@register.simple_tag
def scoring_state() -> ScorerState:
    return scorer_state()


@register.simple_tag
def lacks_responder() -> bool:
    return nobody_responds()


@register.simple_tag
def awaits_setup() -> bool:
    return setup_token() is not None
