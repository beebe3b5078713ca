"""Invented posts to try Heed on. They are marked as examples, and nothing learns from them."""

from pathlib import Path

from django.db import transaction

from moderation.access import Visitor, require
from moderation.actions.audit import audit
from moderation.actions.intake import Arrival, receive
from moderation.actions.locks import lock_items
from moderation.actions.sources import ensure_source
from moderation.models import Item, Priority, Role
from moderation.submissions import Submission

SOURCE = "Invented examples"
POSTS = Path(__file__).parent.parent / "example_posts.txt"


@transaction.atomic
def load_examples(*, actor: Visitor) -> int:
    """Return how many were added."""
    user = require(actor, *Role)
    source = ensure_source(SOURCE)
    texts = POSTS.read_text(encoding="utf-8").splitlines()
    submissions = [Submission(f"example-{n}", text) for n, text in enumerate(texts, start=1)]
    receipts = receive(
        source=source, submissions=submissions, priority=Priority.IMPORT, is_example=True
    )
    added = sum(receipt.arrival == Arrival.NEW for receipt in receipts)
    audit("examples.loaded", source, actor=user, after={"posts": added})
    return added


@transaction.atomic
def remove_examples(*, actor: Visitor) -> int:
    """Delete them with their decisions and cases, and return how many there were."""
    user = require(actor, *Role)
    item_ids = list(Item.objects.filter(is_example=True).values_list("pk", flat=True))
    lock_items(item_ids)
    Item.objects.filter(pk__in=item_ids).delete()
    audit("examples.removed", ensure_source(SOURCE), actor=user, before={"posts": len(item_ids)})
    return len(item_ids)
