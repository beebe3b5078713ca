"""Details that could identify or reach a young person: how to call, write to, find or add them."""

from mlcore.text.personal.detail import Detail, Post
from mlcore.text.personal.online import find_emails, find_handles, find_profiles
from mlcore.text.personal.phones import find_phones
from mlcore.text.personal.places import find_addresses, find_postcodes
from mlcore.text.personal.schools import find_schools

__all__ = ["Detail", "find_personal_details"]

_RULES = (
    find_emails,
    find_profiles,
    find_phones,
    find_handles,
    find_addresses,
    find_postcodes,
    find_schools,
)


def find_personal_details(text: str) -> list[Detail]:
    """In reading order. Details that overlap become one, of the first one's kind."""
    post = Post.of(text)
    found = (detail for rule in _RULES for detail in rule(post))
    details: list[Detail] = []
    for detail in sorted(found, key=lambda detail: (detail.start, -detail.end)):
        if details and detail.start < details[-1].end:
            first = details[-1]
            confidence = max(first.confidence, detail.confidence)
            details[-1] = Detail(first.kind, first.start, max(first.end, detail.end), confidence)
        else:
            details.append(detail)
    return details
