"""Row locks for PostgreSQL. SQLite ignores them, since its writers already take turns."""

from collections.abc import Iterable

from moderation.models import Install, Item, Revision, Source


def lock_items(item_ids: Iterable[int]) -> None:
    """Every change to an item's revisions, reviews or cases holds this lock."""
    rows = Item.objects.filter(pk__in=item_ids).order_by("pk").select_for_update(no_key=True)
    list(rows.values_list("pk"))


def lock_items_of(revision_ids: Iterable[int]) -> list[int]:
    item_ids = list(Revision.objects.filter(pk__in=revision_ids).values_list("item", flat=True))
    lock_items(item_ids)
    return item_ids


def lock_for_intake(source: Source, external_ids: list[str]) -> None:
    """Takes every lock at the start, since locks taken bit by bit deadlock with the worker's."""
    # Two requests may both bring an item that has no row to lock yet.
    Source.objects.select_for_update(no_key=True).get(pk=source.pk)
    lock_items(source.items.filter(external_id__in=external_ids).values_list("pk", flat=True))


def lock_install() -> Install:
    """Every change to the policy or to the staff holds this lock."""
    return Install.objects.select_for_update().get()
