"""Sources and their API keys. A key is shown once, and only its hash is kept."""

import hashlib
import secrets

from django.db import transaction
from django.utils import timezone

from moderation.access import Visitor, require
from moderation.actions.audit import audit
from moderation.models import ApiKey, Role, Source
from moderation.refusals import Refused

MAX_NAME = 100


def ensure_source(name: str) -> Source:
    name = " ".join(name.split())
    if not name or len(name) > MAX_NAME or not name.isprintable():
        raise Refused("name", f"A source needs a name of 1 to {MAX_NAME} printable characters.")
    return Source.objects.get_or_create(name__iexact=name, defaults={"name": name})[0]


def key_digest(key: str) -> str:
    # A fast hash is enough: a key has 256 random bits, so there is nothing to guess.
    return hashlib.sha256(key.encode()).hexdigest()


@transaction.atomic
def create_key(*, actor: Visitor | None, source_name: str) -> str:
    """Return a new key for that source, made if need be. No actor means the command line."""
    user = None if actor is None else require(actor, Role.ADMIN)
    secret = f"heed_{secrets.token_urlsafe(32)}"
    source = ensure_source(source_name)
    key = ApiKey.objects.create(source=source, prefix=secret[:10], digest=key_digest(secret))
    audit("key.created", key, actor=user, after={"source": source.name, "prefix": key.prefix})
    return secret


@transaction.atomic
def revoke_key(*, actor: Visitor, key: ApiKey) -> None:
    user = require(actor, Role.ADMIN)
    if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit("key.revoked", key, actor=user, before={"prefix": key.prefix})
